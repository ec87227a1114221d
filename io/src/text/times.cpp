// Reads a date by the order of its parts, and leaves the calendar to <chrono>.
#include "credence/io/times.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>

#include "credence/atomspace/error.hpp"
#include "text/months.hpp"
#include "text/numbers.hpp"
#include "text/unicode.hpp"

namespace credence {
namespace {

namespace chrono = std::chrono;

constexpr chrono::sys_days year_zero = chrono::year{0} / 1 / 1;

Time time_at(chrono::sys_time<chrono::microseconds> moment) { return Time{(moment - year_zero).count()}; }

class TimeParser {
 public:
  explicit TimeParser(std::string_view text) : text_(text), rest_(text) {}

  Time parse() {
    const chrono::sys_days day = parse_date();
    const chrono::microseconds since_midnight = rest_.empty() ? chrono::microseconds{} : parse_clock();
    const chrono::minutes offset = parse_zone();
    const Time time = time_at(day + since_midnight - offset);
    if (!rest_.empty() || !is_in_calendar(time)) refuse_form();
    return time;
  }

 private:
  struct Part {
    int value = 0;
    std::size_t digits = 0;  ///< 0 for the name of a month
  };

  chrono::sys_days parse_date() {
    const Part first = take_date_part();
    if (first.digits == 8) return date(first.value / 10000, first.value / 100 % 100, first.value % 100);
    if (first.digits == 4 && rest_.empty()) return date(first.value, 1, 1);
    const bool is_dotted = rest_.starts_with('.');
    const Part second = take_date_part();
    if (first.digits == 4) return date(first.value, second.value, rest_.empty() ? 1 : take_date_part().value);
    const Part year = take_date_part();
    if (year.digits != 4) refuse("is ambiguous, since its year does not have four digits");
    if (first.digits == 0) return date(year.value, first.value, second.value);
    // Whoever sets the parts apart by dots puts the day first.
    if (second.digits == 0 || is_dotted || first.value > 12 || first.value == second.value)
      return date(year.value, second.value, first.value);
    if (second.value <= 12) refuse("is ambiguous, since the day or the month may come first");
    return date(year.value, first.value, second.value);
  }

  [[nodiscard]] chrono::sys_days date(int year, int month, int day) const {
    const chrono::year_month_day date = chrono::year{year} / month / day;
    if (year > 9999 || month > 12 || day > 31 || !date.ok()) refuse("is no day of the calendar");
    return date;
  }

  chrono::microseconds parse_clock() {
    take_any_of("Tt, ");
    if (rest_.empty() || !is_digit(rest_.front())) return {};
    int hours = take_number(2).value;
    const int minutes = take_sixtieths();
    double seconds = take_sixtieths();
    if (rest_.starts_with('.') || rest_.starts_with(',')) {
      rest_.remove_prefix(1);
      seconds += parse_number(fmt::format("0.{}", take_any_of("0123456789"))).value_or(0);
    }
    take_any_of(" ");
    if (const std::string half = lower_case(rest_.substr(0, 2)); half == "am" || half == "pm") {
      if (hours > 12) refuse_form();
      hours = hours % 12 + (half == "pm" ? 12 : 0);
      rest_.remove_prefix(2);
    }
    if (hours > 24 || minutes > 59 || seconds >= 61) refuse("is no time of day");
    return chrono::hours{hours} + chrono::minutes{minutes} +
           chrono::round<chrono::microseconds>(chrono::duration<double>(seconds));
  }

  chrono::minutes parse_zone() {
    take_any_of(" ");
    for (const std::string_view utc : {"Z", "z", "UTC", "GMT"}) {
      if (rest_.starts_with(utc)) rest_.remove_prefix(utc.size());
    }
    const std::string_view sign = take_any_of("+-");
    if (sign.empty()) return {};
    const int hours = take_number(2).value;
    return (sign == "-" ? -1 : 1) * chrono::minutes{60 * hours + take_sixtieths()};
  }

  /// Minutes or seconds, if they come next.
  int take_sixtieths() {
    const bool is_marked = !take_any_of(":").empty();
    return is_marked || (!rest_.empty() && is_digit(rest_.front())) ? take_number(2).value : 0;
  }

  Part take_date_part() {
    take_any_of("-/., ");
    const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
    if (letters == 0) return take_number(8);
    const int month = month_named(lower_case(rest_.substr(0, letters)));
    if (month == 0) refuse_form();
    rest_.remove_prefix(letters);
    return {month, 0};
  }

  Part take_number(std::size_t most_digits) {
    Part part;
    for (; part.digits < most_digits && !rest_.empty() && is_digit(rest_.front()); rest_.remove_prefix(1))
      part = {10 * part.value + (rest_.front() - '0'), part.digits + 1};
    if (part.digits == 0) refuse_form();
    return part;
  }

  std::string_view take_any_of(std::string_view bytes) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(bytes));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[noreturn]] void refuse_form() const { refuse("is no date"); }

  [[noreturn]] void refuse(std::string_view complaint) const {
    throw Error(
        Error::Kind::Input,
        fmt::format("the time {} {}; write year, month and day, as in 2024-03-01 or 2024-03-01T09:30Z",
                    quoted_for_message(text_), complaint));
  }

  std::string_view text_;
  std::string_view rest_;
};

bool is_time_of_day(std::string_view text) {
  return text.find(':') <= 2 && text.find_first_not_of("0123456789:. aApPmM") == std::string_view::npos;
}

}  // namespace

Time parse_time_if_dated(std::string_view text) {
  if (is_time_of_day(text)) return Time::none;
  const std::optional<double> number = parse_number(text);
  if (!number) return TimeParser(text).parse();
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const bool is_year_or_day = digits == text.size() && (digits == 4 || digits == 8) && text.front() != '0';
  if (is_year_or_day) return TimeParser(text).parse();
  // Unix times from 1973 to 2286.
  const double seconds = *number >= 1e11 ? *number / 1000 : *number;
  if (seconds < 1e8 || seconds >= 1e10) return Time::none;
  return time_at(chrono::sys_days{} + chrono::round<chrono::microseconds>(chrono::duration<double>(seconds)));
}

Time parse_time(std::string_view text) {
  if (text == "now") return time_at(chrono::floor<chrono::microseconds>(chrono::system_clock::now()));
  const Time time = parse_time_if_dated(text);
  if (time != Time::none) return time;
  throw Error(Error::Kind::Input,
              fmt::format("the time {} has no date; write one such as 2024-03-01", quoted_for_message(text)));
}

bool is_in_calendar(Time time) {
  return time >= time_at(chrono::sys_days(chrono::year{1} / 1 / 1)) &&
         time < time_at(chrono::sys_days(chrono::year{10000} / 1 / 1));
}

void append_time(std::string& out, Time time) {
  const auto moment = year_zero + chrono::microseconds{static_cast<std::int64_t>(time)};
  const chrono::sys_days day = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(day);
  const auto to = std::back_inserter(out);
  fmt::format_to(to, "{:04}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  if (moment == day) return;
  const chrono::hh_mm_ss clock(moment - day);
  fmt::format_to(to, "T{:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                 clock.seconds().count());
  if (clock.subseconds().count() != 0) fmt::format_to(to, ".{:06}", clock.subseconds().count());
  out += 'Z';
}

double parse_span(std::string_view text) {
  struct Unit {
    std::string_view letters;
    std::string_view word;
    chrono::microseconds length;
  };
  // A bare "m" is left out, since it means minutes to some and months to others.
  constexpr auto units = std::to_array<Unit>({{"s", "second", chrono::seconds{1}},
                                              {"min", "minute", chrono::minutes{1}},
                                              {"h", "hour", chrono::hours{1}},
                                              {"d", "day", chrono::days{1}},
                                              {"w", "week", chrono::weeks{1}},
                                              {"mo", "month", chrono::months{1}},
                                              {"y", "year", chrono::years{1}}});
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::optional<double> amount = parse_number(text.substr(0, end));
  const std::string_view name = text.substr(std::min(text.find_first_not_of(' ', end), text.size()));
  for (const auto& [letters, word, length] : units) {
    if (amount > 0 && (name == letters || name == word || name == fmt::format("{}s", word)))
      return *amount * static_cast<double>(length.count());
  }
  throw Error(
      Error::Kind::Usage,
      fmt::format("a span is a number above 0 and one of s, min, h, d, w, mo and y, such as 365d, not {}",
                  quoted_for_message(text)));
}

}  // namespace credence
