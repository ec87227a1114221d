// Sets a run's data between the two halves of the page, which the build makes from assets/.
#include "credence/report/page.hpp"

#include <algorithm>
#include <cctype>

#include "credence/io/reader.hpp"
#include "page/contents.hpp"
#include "page_assets.hpp"

namespace credence {
namespace {

/// One who takes --report for a switch names a knowledge file after it, so only HTML is ever replaced.
const std::string& checked_page_path(const std::string& path, const AtomSpace& space) {
  const std::string target = source_name_of(path);
  std::string name = target;
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (!name.ends_with(".html") && !name.ends_with(".htm") && !name.ends_with(".html.gz")) {
    throw Error(Error::Kind::Usage, "a report is a page, so name it .html", {path});
  }
  for (const SourceId source : space.sources()) {
    if (space.source_info(source).carrier == target)
      throw Error(Error::Kind::Usage, "the base was loaded from it, and the report would destroy it", {path});
  }
  return path;
}

/// Only a '<' can end a script element or open a comment in it, and in JSON one stands only in a string.
std::string fit_for_a_script(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char byte : json) {
    if (byte == '<') {
      text += "\\u003c";
    } else {
      text += byte;
    }
  }
  return text;
}

}  // namespace

Page::Page(const std::string& path, const AtomSpace& space) : file_(checked_page_path(path, space)) {}

void Page::write(FinishedRun& run, const Answers& answers) {
  file_.write(page_before_data);
  file_.write(fit_for_a_script(dump(page_contents(run, answers))));
  file_.write(page_after_data);
  file_.commit();
}

}  // namespace credence
