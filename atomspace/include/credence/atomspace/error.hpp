// The one error type of the library, and the warnings that do not stop it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace credence {

/// A place in the user's text. Lines and columns count from 1; 0 means unknown.
struct Position {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string excerpt;  ///< the text of that line, where it is at hand
};

/// "file:line:column: message", then the excerpt and a caret. Unknown parts are left out.
[[nodiscard]] std::string describe(const Position& position, const std::string& message);

class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    Usage,  ///< a setting or an argument makes no sense
    Input,  ///< the user's text is malformed
    Limit,  ///< the input is past a stated limit
    System  ///< a file could not be read or written
  };

  /// `what()` is `describe(position, message)`.
  Error(Kind kind, const std::string& message, Position position = {});

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& message() const { return message_; }
  [[nodiscard]] const Position& position() const { return position_; }

 private:
  Kind kind_;
  std::string message_;
  Position position_;
};

struct Warning {
  std::string message;
  Position position;
};

}  // namespace credence
