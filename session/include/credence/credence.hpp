// All that an embedder needs. Start at KnowledgeBase.
#pragma once

#include "credence/session/atom_text.hpp"
#include "credence/session/background_sweep.hpp"
#include "credence/session/columns.hpp"
#include "credence/session/knowledge_base.hpp"
#include "credence/session/output.hpp"
