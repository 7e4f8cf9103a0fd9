#include "explain/knowledge.hpp"

#include "base/json.hpp"

namespace misfire {
namespace {

// The driver also logs every failed call, and at start-up each optional compiler that it does not find.
bool is_routine(const std::string& line) {
  return line.starts_with("Returning ") ||
         (line.starts_with("Failed to load ") && line.ends_with("compiler"));
}

Strings outcomes_of(const Case& subject, const std::vector<Rule>& rules) {
  Strings outcomes;
  for (size_t place = rules.size(); place-- > 0;) {
    const Rule& rule = rules[place];
    const bool current = rule.source.empty() || rule.source == subject.source;
    if (!current || !rule.allowed.contains(Variant::broken)) continue;
    for (const std::string& outcome : rule.allowed.at(Variant::broken)) {
      if (!contains(outcomes, outcome)) outcomes.push_back(outcome);
    }
  }
  return outcomes;
}

Cause read_cause(const Node& node) {
  Cause cause{.id = node.at("id").text(),
              .code = node.at("code").integer(),
              .nvrtc = node.at("nvrtc").flag(),
              .calls = node.at("calls").texts(),
              .first = node.at("first").flag(),
              .certain = node.at("certain").flag(),
              .measured = node.at("measured").flag(),
              .sticky = node.at("sticky").flag(),
              .log = node.at("log").texts()};
  for (const Node& other : node.at("others").items()) cause.others.push_back(other.integer());
  return cause;
}

}  // namespace

Knowledge knowledge_of(const Corpus& corpus, const Table& table) {
  Knowledge knowledge{.causes = find_causes(corpus, table)};
  for (Cause& cause : knowledge.causes) std::erase_if(cause.log, is_routine);
  for (const auto& [id, rules] : table.rules()) {
    if (const Case* subject = corpus.find(id)) knowledge.outcomes[id] = outcomes_of(*subject, rules);
  }
  return knowledge;
}

std::string knowledge_text(const Knowledge& knowledge) {
  Strings causes;
  for (const Cause& cause : knowledge.causes) {
    Json json;
    json["id"] = cause.id;
    json["code"] = cause.code;
    json["nvrtc"] = cause.nvrtc;
    json["calls"] = cause.calls;
    json["first"] = cause.first;
    json["certain"] = cause.certain;
    json["measured"] = cause.measured;
    json["sticky"] = cause.sticky;
    json["log"] = cause.log;
    json["others"] = cause.others;
    causes.push_back(dump(json));
  }
  Strings outcomes;
  for (const auto& [id, list] : knowledge.outcomes) outcomes.push_back(dump(id) + ":" + dump(list));
  return "{\"causes\":[\n" + join(causes, ",\n") + "\n],\"outcomes\":{\n" + join(outcomes, ",\n") + "\n}}\n";
}

Knowledge parse_knowledge(std::string_view text, const Corpus& corpus) {
  Knowledge knowledge;
  const Node root = parse_json(text);
  for (const Node& node : root.at("causes").items()) {
    if (corpus.find(node.at("id").text())) knowledge.causes.push_back(read_cause(node));
  }
  for (const Node& node : root.at("outcomes").entries()) {
    if (corpus.find(node.key)) knowledge.outcomes[node.key] = node.texts();
  }
  return knowledge;
}

Knowledge read_knowledge(const fs::path& file, const Corpus& corpus) {
  if (!fs::exists(file)) {
    throw RunError(file.string() + " is missing: finish the build, or keep misfire in the folder it came in");
  }
  return in_file(file, [&] { return parse_knowledge(read_text(file), corpus); });
}

}  // namespace misfire
