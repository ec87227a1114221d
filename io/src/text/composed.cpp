// Normalises text through ICU.
#include "credence/io/composed.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <cstdint>

#include "credence/atomspace/error.hpp"

namespace credence {

std::string composed(std::string_view text) {
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  UErrorCode status = U_ZERO_ERROR;
  if (const icu::Normalizer2* form = icu::Normalizer2::getNFCInstance(status))
    form->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  if (U_FAILURE(status) != 0)
    throw Error(Error::Kind::System, std::string("cannot normalise a name: ") + u_errorName(status));
  return normal;
}

}  // namespace credence
