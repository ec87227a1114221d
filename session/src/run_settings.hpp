// Turns the options of a run into the settings of the chainer and the samplers.
#pragma once

#include <span>
#include <string>

#include "credence/chainer/chainer.hpp"
#include "credence/sampler/worlds.hpp"
#include "credence/session/options.hpp"

namespace credence {

/// In the order of `Dynamics`.
[[nodiscard]] std::span<const std::string> dynamics_names();
/// In the order of `worlds::Approach`.
[[nodiscard]] std::span<const std::string> method_names();

/// Starts the clock of the options' timeout, if they have one.
[[nodiscard]] RunControl with_timeout(RunControl control, const Options& options);

/// The options must have been validated. `control` must outlive the settings.
[[nodiscard]] ChainSettings chain_settings_of(const Options& options, const RunControl& control);
[[nodiscard]] worlds::Settings worlds_settings_of(const Options& options);

}  // namespace credence
