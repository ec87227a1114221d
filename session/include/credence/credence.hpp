// All that an embedder needs. Start at KnowledgeBase.
#pragma once

#include "credence/report/columns.hpp"
#include "credence/report/output.hpp"
#include "credence/session/atom_text.hpp"
#include "credence/session/background_sweep.hpp"
#include "credence/session/knowledge_base.hpp"
