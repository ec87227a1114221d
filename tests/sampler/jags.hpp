// Runs JAGS, the Gibbs sampler that serves as an oracle and as a baseline.
#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "scratch.hpp"

namespace credence::testing {

/// The draws of `monitored`: one element's for all `iterations`, then the next one's. `data` is in R's
/// syntax.
inline std::vector<double> run_jags(std::string_view model, std::string_view data, std::string_view monitored,
                                    std::size_t iterations) {
  const Scratch scratch;
  scratch.write("model.bug", model);
  scratch.write("data.R", data);
  scratch.write("seed.R", "\".RNG.name\" <- \"base::Mersenne-Twister\"\n\".RNG.seed\" <- 1\n");
  scratch.write("run.cmd", fmt::format("model in model.bug\ndata in data.R\ncompile\nparameters in seed.R\n"
                                       "initialize\nmonitor {}\nupdate {}\ncoda *\nexit\n",
                                       monitored, iterations));
  if (std::system(fmt::format("cd '{}' && jags run.cmd > log 2>&1", scratch.folder().string()).c_str()) !=
      0) {
    throw std::runtime_error("jags failed:\n" + read_file(scratch.path("log")));
  }
  std::istringstream rows(read_file(scratch.path("CODAchain1.txt")));
  std::vector<double> draws;
  for (double iteration = 0, draw = 0; rows >> iteration >> draw;) draws.push_back(draw);
  return draws;
}

}  // namespace credence::testing
