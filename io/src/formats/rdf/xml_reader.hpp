// XML as a stream of events, from Expat. It reads nothing outside the text, and bounds what entities expand
// to.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "parsing/parsing.hpp"

namespace credence {

struct XmlName {
  std::string_view space;  ///< the IRI of its namespace, if it has one
  std::string_view local;
  std::string_view prefix;
};

struct XmlAttribute {
  XmlName name;
  std::string_view value;
};

/// An Error without a position that a member throws becomes a Fault at the event.
class XmlHandler {
 public:
  XmlHandler() = default;
  XmlHandler(const XmlHandler&) = delete;
  XmlHandler& operator=(const XmlHandler&) = delete;
  virtual ~XmlHandler() = default;

  virtual void declare(std::string_view prefix, std::string_view space) = 0;
  /// `line` counts from 0.
  virtual void open(const XmlName& name, std::span<const XmlAttribute> attributes, std::size_t offset,
                    std::uint32_t line) = 0;
  virtual void close(const XmlName& name) = 0;
  /// One run of characters may come in several parts.
  virtual void text(std::string_view characters) = 0;
};

/// Returns false if the control stopped it. Throws a Fault.
bool read_xml(std::string_view text, XmlHandler& handler, const RunControl& control);

}  // namespace credence
