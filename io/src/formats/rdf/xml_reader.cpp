// Carries Expat's callbacks to a handler, and the handler's exceptions back around Expat.
#include "formats/rdf/xml_reader.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <memory>
#include <vector>

#include "credence/atomspace/limits.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

static_assert(XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 4,
              "earlier versions do not bound the expansion of entities");

/// No XML text can hold it.
constexpr char xml_name_separator = '\x01';
constexpr std::size_t xml_chunk_bytes = std::size_t{4} << 20U;

XmlName xml_name_of(std::string_view joined) {
  const std::size_t first = joined.find(xml_name_separator);
  if (first == std::string_view::npos) return {.local = joined};
  const std::string_view rest = joined.substr(first + 1);
  const std::size_t second = rest.find(xml_name_separator);
  return {joined.substr(0, first), rest.substr(0, second),
          second == std::string_view::npos ? "" : rest.substr(second + 1)};
}

class XmlReader {
 public:
  /// A text that is UTF-8 is read so whatever it declares, since it may have been converted.
  XmlReader(std::string_view text, XmlHandler& handler)
      : text_(text),
        start_(std::min(text.find_first_not_of(" \t\r\n"), text.size())),
        first_line_(static_cast<std::uint32_t>(std::ranges::count(text.substr(0, start_), '\n'))),
        handler_(handler),
        parser_(XML_ParserCreateNS(is_utf8(text) ? "UTF-8" : nullptr, xml_name_separator), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetReturnNSTriplet(parser_.get(), 1);
    listen_to_content();
    listen_to_entities();
  }

  bool run(const RunControl& control) {
    for (std::size_t at = start_;; at += xml_chunk_bytes) {
      const std::string_view chunk = text_.substr(at, xml_chunk_bytes);
      const bool is_last = at + chunk.size() == text_.size();
      if (XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()), is_last ? 1 : 0) !=
          XML_STATUS_OK)
        fail();
      if (is_last) return true;
      control.report({"reading", at, text_.size()});
      if (control.should_stop()) return false;
    }
  }

 private:
  void listen_to_content() {
    XML_SetStartNamespaceDeclHandler(parser_.get(), [](void* self, const char* prefix, const char* space) {
      guarded(self, [&](XmlReader& reader) {
        if (space != nullptr) reader.handler_.declare(prefix != nullptr ? prefix : "", space);
      });
    });
    XML_SetStartElementHandler(parser_.get(), [](void* self, const char* name, const char** pairs) {
      guarded(self, [&](XmlReader& reader) { reader.open(name, pairs); });
    });
    XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
      guarded(self, [&](XmlReader& reader) {
        --reader.depth_;
        reader.handler_.close(xml_name_of(name));
      });
    });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* characters, int size) {
      guarded(self, [&](XmlReader& reader) {
        reader.handler_.text({characters, static_cast<std::size_t>(size)});
      });
    });
  }

  void listen_to_entities() {
    // Expat expands entities by recursion, so their number bounds its stack.
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, const char* /*name*/, int /*is_parameter*/,
                                               const char* /*value*/, int /*size*/, auto... /*ids*/) {
      guarded(self, [](XmlReader& reader) {
        if (++reader.entities_ > limits::nesting)
          throw Error(Error::Kind::Limit,
                      fmt::format("there are more than the limit of {} entities", limits::nesting));
      });
    });
    XML_SetExternalEntityRefHandler(
        parser_.get(), [](XML_Parser /*parser*/, auto... /*ids*/) -> int { return XML_STATUS_ERROR; });
    XML_SetSkippedEntityHandler(parser_.get(), [](void* self, const char* name, int /*is_parameter*/) {
      guarded(self, [&](XmlReader& /*reader*/) {
        throw Error(Error::Kind::Input,
                    fmt::format("the entity {} is not declared in this file, and no outside entity is loaded",
                                quoted_for_message(name)));
      });
    });
  }

  void open(const char* name, const char** pairs) {
    if (++depth_ > limits::nesting) refuse_nesting(offset());
    attributes_.clear();
    for (; *pairs != nullptr; pairs += 2) attributes_.push_back({xml_name_of(pairs[0]), pairs[1]});
    handler_.open(xml_name_of(name), attributes_, offset(),
                  first_line_ + static_cast<std::uint32_t>(XML_GetCurrentLineNumber(parser_.get()) - 1));
  }

  template <class Work>
  static void guarded(void* self, const Work& work) noexcept {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    if (reader.thrown_) return;
    try {
      work(reader);
      return;
    } catch (const Error& error) {
      reader.thrown_ = std::make_exception_ptr(Fault({reader.offset(), error.message(), error.kind()}));
    } catch (...) {
      reader.thrown_ = std::current_exception();
    }
    XML_StopParser(reader.parser_.get(), XML_FALSE);
  }

  [[noreturn]] void fail() const {
    if (thrown_) std::rethrow_exception(thrown_);
    const XML_Error code = XML_GetErrorCode(parser_.get());
    if (code == XML_ERROR_EXTERNAL_ENTITY_HANDLING)
      throw Fault({offset(), "this entity lies outside the file, and no outside entity is loaded"});
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
      throw Fault(
          {offset(), "entities expand this file past the limit of 100 times its size", Error::Kind::Limit});
    throw Fault({offset(), fmt::format("this is not valid XML: {}{}", XML_ErrorString(code),
                                       code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN
                                           ? "; is the text cut off?"
                                           : "")});
  }

  [[nodiscard]] std::size_t offset() const {
    return start_ + static_cast<std::size_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
  }

  std::string_view text_;
  std::size_t start_;  ///< past any blanks, which XML forbids before its declaration
  std::uint32_t first_line_;
  XmlHandler& handler_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::vector<XmlAttribute> attributes_;
  std::size_t depth_ = 0;
  std::size_t entities_ = 0;
  std::exception_ptr thrown_;
};

}  // namespace

bool read_xml(std::string_view text, XmlHandler& handler, const RunControl& control) {
  return XmlReader(text, handler).run(control);
}

}  // namespace credence
