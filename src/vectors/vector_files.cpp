#include "vectors/vector_files.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "support/text.hpp"
#include "vectors/cavp.hpp"

namespace aesim {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lower(path.extension().string()); }

std::vector<fs::path> files_below(const fs::path& folder) {
  const std::set<std::string> extensions{".rsp", ".req", ".fax", ".txt"};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!entry.is_directory() && !hidden && extensions.contains(extension_of(entry))) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<VectorFile> read_vector_files(const std::vector<std::string>& paths,
                                          std::optional<Mode> fallback) {
  std::vector<VectorFile> files;
  std::set<fs::path> seen;
  for (const std::string& named : paths) {
    std::error_code error;
    const bool folder = fs::is_directory(named, error);
    for (const fs::path& path : folder ? files_below(named) : std::vector<fs::path>{named}) {
      const fs::path real = fs::canonical(path, error);
      if (!seen.insert(error ? path : real).second) continue;
      try {
        files.push_back(read_cavp(path, fallback));
      } catch (const NotVectors&) {
        // NIST's archives have a Readme.txt among their vectors.
        if (!folder || extension_of(path) != ".txt") throw;
      }
    }
  }
  return files;
}

}  // namespace aesim
