// A better word than "no such file", where it can be told what was meant.
#pragma once

#include <span>
#include <string>

namespace credence::cli {

/// Throws for the first path that does not exist and is nearly the name of a file in its folder, or looks
/// like a question. Other faults are left to whoever opens the file.
void refuse_mistyped_files(std::span<const std::string> paths);

}  // namespace credence::cli
