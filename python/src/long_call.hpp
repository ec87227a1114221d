// How the module enters the library: without the interpreter lock, and so that Ctrl-C stops the work.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "binding.hpp"

namespace credence::python {

/// Runs `work` on the calling thread. `progress` is None or a callable; what it raises stops the work and is
/// raised again here, as is KeyboardInterrupt.
///
/// All that takes one of a base's locks must come through here, since the holder of that lock may be waiting
/// for the interpreter lock to report its progress.
void run_released(nb::handle progress, const std::function<void(const RunControl&)>& work);

template <class Work>
auto released(nb::handle progress, const Work& work) {
  std::optional<decltype(work(RunControl{}))> result;
  run_released(progress, [&](const RunControl& control) { result.emplace(work(control)); });
  return *std::move(result);
}

template <class Work>
auto released(const Work& work) {
  return released(nb::none(), [&](const RunControl& /*control*/) { return work(); });
}

}  // namespace credence::python
