// What `misfire explain` needs of the table. The build writes it down, since reading the evidence is slow.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "explain/causes.hpp"

namespace misfire {

struct Knowledge {
  std::vector<Cause> causes;
  std::map<std::string, Strings> outcomes;  // Of each broken variant; those of its most general rule first.

  bool operator==(const Knowledge&) const = default;
};

Knowledge knowledge_of(const Corpus& corpus, const Table& table);

std::string knowledge_text(const Knowledge& knowledge);

// Leaves out the cases that the corpus lacks. Throws LineError.
Knowledge parse_knowledge(std::string_view text, const Corpus& corpus);

// Throws RunError if the file is missing, else InputError.
Knowledge read_knowledge(const fs::path& file, const Corpus& corpus);

}  // namespace misfire
