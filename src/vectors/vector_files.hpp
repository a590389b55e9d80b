#pragma once

#include "vectors/vector_case.hpp"

namespace aesim {

/// Reads files, and the vector files anywhere below folders, each once and in a fixed order.
/// `fallback` is the mode of a file that does not say. Throws Error on a broken file.
std::vector<VectorFile> read_vector_files(const std::vector<std::string>& paths,
                                          std::optional<Mode> fallback);

}  // namespace aesim
