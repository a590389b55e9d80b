#pragma once

#include <filesystem>

#include "vectors/vector_case.hpp"

namespace aesim {

/// The file that stands for an ACVP set: its prompt, or else its internalProjection, if one
/// is beside this file; otherwise the file itself.
std::filesystem::path acvp_main_file(const std::filesystem::path& path);

/// Reads a prompt joined with the expectedResults beside it, or an internalProjection.
/// Throws NotVectors on JSON that has no testGroups, and Error on a broken set.
VectorFile read_acvp(const std::filesystem::path& path);

}  // namespace aesim
