// Highway compiles this file once for each instruction set.
#include "junction/table_kernels.hpp"

#include <limits>

#include "credence/atomspace/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "junction/table_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace credence::junction::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step(tag, at)` on whole vectors, and then on the single numbers that are left.
template <class Step>
HWY_INLINE void for_each_vector(std::size_t length, const Step& step) {
  const hn::ScalableTag<double> whole;
  std::size_t at = 0;
  for (; at + hn::Lanes(whole) <= length; at += hn::Lanes(whole)) step(whole, at);
  for (; at < length; ++at) step(hn::CappedTag<double, 1>(), at);
}

HWY_INLINE void add_run(double* to, const double* from, std::size_t length) {
  for_each_vector(length, [&](auto tag, std::size_t at) HWY_ATTR {
    hn::StoreU(hn::LoadU(tag, to + at) + hn::LoadU(tag, from + at), tag, to + at);
  });
}

void add_spread(double* large, const double* small, const Runs& runs) {
  if (runs.length == 1) {
    return for_each_vector(runs.offsets.size(), [&](auto tag, std::size_t at) HWY_ATTR {
      const auto offsets = hn::LoadU(hn::RebindToSigned<decltype(tag)>(), &runs.offsets[at]);
      hn::StoreU(hn::LoadU(tag, large + at) + hn::GatherIndex(tag, small, offsets), tag, large + at);
    });
  }
  for (const std::int64_t offset : runs.offsets) {
    if (runs.advances) {
      add_run(large, small + offset, runs.length);
    } else {
      for_each_vector(runs.length, [&, number = small[offset]](auto tag, std::size_t at) HWY_ATTR {
        hn::StoreU(hn::LoadU(tag, large + at) + hn::Set(tag, number), tag, large + at);
      });
    }
    large += runs.length;
  }
}

HWY_INLINE double sum_of(const double* numbers, std::size_t length) {
  const hn::ScalableTag<double> tag;
  auto sums = hn::Zero(tag);
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= length; at += hn::Lanes(tag)) sums = sums + hn::LoadU(tag, numbers + at);
  double sum = hn::GetLane(hn::SumOfLanes(tag, sums));
  for (; at < length; ++at) sum += numbers[at];
  return sum;
}

void add_summed(double* small, const double* large, const Runs& runs) {
  if (runs.length == 1) {
    for (const std::int64_t offset : runs.offsets) small[offset] += *large++;
    return;
  }
  for (const std::int64_t offset : runs.offsets) {
    if (runs.advances) {
      add_run(small + offset, large, runs.length);
    } else {
      small[offset] += sum_of(large, runs.length);
    }
    large += runs.length;
  }
}

template <class Tag>
HWY_INLINE auto column_maximum(Tag tag, const Rows& rows, std::size_t at) {
  auto greatest = hn::LoadU(tag, rows.first + at);
  for (std::size_t row = 1; row < rows.count; ++row) {
    greatest = hn::Max(greatest, hn::LoadU(tag, rows.first + row * rows.stride + at));
  }
  return greatest;
}

template <class Tag, class Scale>
HWY_INLINE void scale_column(Tag tag, const Rows& rows, std::size_t at, Scale scale) {
  for (std::size_t row = 0; row < rows.count; ++row) {
    double* entry = rows.first + row * rows.stride + at;
    hn::StoreU(hn::LoadU(tag, entry) * scale, tag, entry);
  }
}

void normalise_columns(const Rows& rows, double* log_sums) {
  // Below this the exponential is a subnormal number, and slow.
  constexpr double least_exponent = -700;
  for_each_vector(rows.length, [&](auto tag, std::size_t at) HWY_ATTR {
    const auto greatest = column_maximum(tag, rows, at);
    const auto shift = hn::Max(greatest, hn::Set(tag, std::numeric_limits<double>::lowest()));
    const auto least = hn::Set(tag, least_exponent);
    auto sum = hn::Zero(tag);
    for (std::size_t row = 0; row < rows.count; ++row) {
      double* entry = rows.first + row * rows.stride + at;
      const auto exponent = hn::LoadU(tag, entry) - shift;
      const auto weight = hn::IfThenElseZero(exponent > least, hn::Exp(tag, hn::Max(exponent, least)));
      hn::StoreU(weight, tag, entry);
      sum = sum + weight;
    }
    // The sum is at least 1 unless the whole column is impossible.
    sum = hn::Max(sum, hn::Set(tag, 1.0));
    hn::StoreU(greatest + hn::Log(tag, sum), tag, log_sums + at);
    scale_column(tag, rows, at, hn::Set(tag, 1.0) / sum);
  });
}

void maximise_columns(const Rows& rows, double* greatest) {
  for_each_vector(rows.length, [&](auto tag, std::size_t at) HWY_ATTR {
    hn::StoreU(column_maximum(tag, rows, at), tag, greatest + at);
  });
}

void scale_columns(const Rows& rows, const double* scales) {
  for_each_vector(rows.length, [&](auto tag, std::size_t at)
                                   HWY_ATTR { scale_column(tag, rows, at, hn::LoadU(tag, scales + at)); });
}

}  // namespace credence::junction::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace credence::junction {

HWY_EXPORT(add_spread);
HWY_EXPORT(add_summed);
HWY_EXPORT(normalise_columns);
HWY_EXPORT(maximise_columns);
HWY_EXPORT(scale_columns);

void add_spread(double* large, const double* small, const Runs& runs) {
  HWY_DYNAMIC_DISPATCH(add_spread)(large, small, runs);
}
void add_summed(double* small, const double* large, const Runs& runs) {
  HWY_DYNAMIC_DISPATCH(add_summed)(small, large, runs);
}
void normalise_columns(const Rows& rows, double* log_sums) {
  HWY_DYNAMIC_DISPATCH(normalise_columns)(rows, log_sums);
}
void maximise_columns(const Rows& rows, double* greatest) {
  HWY_DYNAMIC_DISPATCH(maximise_columns)(rows, greatest);
}
void scale_columns(const Rows& rows, const double* scales) {
  HWY_DYNAMIC_DISPATCH(scale_columns)(rows, scales);
}

}  // namespace credence::junction
#endif
