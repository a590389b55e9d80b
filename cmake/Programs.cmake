# The three programs, and the tools that they share with the tests.

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

aesim_glob(sources src/harness/*.cpp src/judge/*.cpp)
add_library(aesim_tools STATIC ${sources})
aesim_own(aesim_tools <filesystem> <fmt/format.h>)
target_link_libraries(aesim_tools PUBLIC aesim_systemc fmt::fmt Threads::Threads OpenSSL::Crypto)
