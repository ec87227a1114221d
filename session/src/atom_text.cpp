// Spells an AtomText so that no name can be read as anything but a name.
#include "credence/session/atom_text.hpp"

#include <iomanip>
#include <sstream>

#include "credence/atomspace/error.hpp"

namespace credence {
namespace {

std::string opening(std::string_view type) {
  if (type.empty() || type.find_first_of(" \t\r\n()\";#'") != std::string_view::npos) {
    throw Error(Error::Kind::Usage, "'" + std::string(type) + "' is not the name of a type");
  }
  return "(" + std::string(type);
}

}  // namespace

AtomText::AtomText(std::string_view type, std::string_view name) {
  std::ostringstream text;
  text << opening(type) << ' ' << std::quoted(name) << ')';
  text_ = std::move(text).str();
}

AtomText::AtomText(std::string_view type, std::span<const AtomText> children) : text_(opening(type)) {
  for (const AtomText& child : children) text_.append(" ").append(child.text());
  text_ += ')';
}

}  // namespace credence
