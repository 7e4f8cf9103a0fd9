#include "diagnose/engine/allowed.hpp"

#include "base/error.hpp"

namespace misfire {
namespace {

constexpr std::string_view any_call = "any-call";

// Most entries differ from a finding in this part already, which is quick to see.
std::string_view before_star(std::string_view pattern) { return pattern.substr(0, pattern.find('*')); }

// Only * is special, since the name of a test may have brackets: test_fill[1024].
bool fits(std::string pattern, const std::string& name) {
  if (!name.starts_with(before_star(pattern))) return false;
  for (const std::string special : {"\\", "[", "?"}) pattern = replace_all(pattern, special, "\\" + special);
  return rules::matches(pattern, name);
}

bool fits_any(const std::string& pattern, const Strings& names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return fits(pattern, name); });
}

Strings rule_ids() {
  Strings ids;
  for (const rules::Rule* rule : rules::all_rules()) ids.push_back(rule->id);
  return ids;
}

// An id that holds the word, as a case's does after its folder, comes before one that is spelt alike.
std::string unknown_id(std::string_view kind, const std::string& word, Strings ids) {
  const auto lacks_word = [&](const std::string& id) { return !contains(id, word); };
  if (!std::ranges::all_of(ids, lacks_word)) std::erase_if(ids, lacks_word);
  return unknown(kind, word, ids);
}

bool has_rule(const Finding& finding, const std::string& pattern) {
  return fits(pattern, finding.mistake.rule ? finding.mistake.rule->id : "");
}

// Of cases that are one mistake, a finding has only the one that the others name.
bool has_case(const Finding& finding, const std::string& pattern, const Corpus& corpus) {
  const Case* named = corpus.find(pattern);
  return !finding.example.empty() &&
         (fits(pattern, finding.example) || (named && named->same_mistake_as == finding.example));
}

// "launch.cu" and "src/launch.cu:12" both fit line 12 of /home/me/src/launch.cu.
bool is_at(const std::vector<facts::Frame>& own, const std::string& where) {
  if (own.empty()) return false;
  const std::string file = "/" + own.front().file.or_empty();
  const std::string pattern =
      (where.starts_with('/') ? "*" : "*/") + fs::path(where).lexically_normal().string();
  return fits_any(pattern, {file, fmt::format("{}:{}", file, own.front().line)});
}

// GoogleTest's Suite.Name is Prefix/Suite.Name/0 with a value, and Suite/0.Name or Prefix/Suite/0.Name with a
// type.
bool is_googletest_instance(const std::string& name, const std::string& test) {
  const size_t dot = test.find('.');
  if (dot == std::string::npos || !contains(name, "/") || contains(name, "::")) return false;
  const std::string typed = test.substr(0, dot) + "/*" + test.substr(dot);
  return fits("*/" + test + "/*", name) || fits(typed, name) || fits("*/" + typed, name);
}

// A test stands for all its parameters, and a file or a class for all its tests.
bool is_in_test(const Finding& finding, const std::string& test) {
  if (is_googletest_instance(finding.test, test)) return true;
  if (!finding.test.starts_with(before_star(test))) return false;
  return !finding.test.empty() && std::ranges::any_of(Strings{"", "[*", "::*", "/*"}, [&](const auto& rest) {
    return fits(test + rest, finding.test);
  });
}

}  // namespace

AllowedFailures::Entry AllowedFailures::read_entry(const Node& node, const Corpus& corpus) {
  if (node.kind != Node::Kind::map)
    node.fail("expected a failure with its reason, as in '- {rule: ID, reason: WHY}'");
  node.allow_only({"rule", "case", "where", "test", "reason"});
  const auto text_of = [&](const char* key) {
    const Node* value = node.find(key);
    if (!value) return std::string();
    std::string text(trim(value->text()));
    if (text.empty()) value->fail(fmt::format("'{}' is empty", key));
    return text;
  };
  const std::map<std::string, Strings> ids{{"rule", rule_ids()}, {"case", corpus.ids()}};
  const auto id_of = [&](const char* key, const char* other_key) {
    std::string id = text_of(key);
    if (id.empty() || fits_any(id, ids.at(key))) return id;
    node.find(key)->fail(fits_any(id, ids.at(other_key))
                             ? fmt::format("'{0}' is not a {1}; write '{2}: {0}'", id, key, other_key)
                             : unknown_id(key, id, ids.at(key)));
  };
  Entry entry{id_of("rule", "case"), id_of("case", "rule"), text_of("where"),
              text_of("test"),       text_of("reason"),     node.line};
  if (entry.rule.empty() && entry.example.empty()) node.fail("name a 'rule' or a 'case'");
  if (entry.reason.empty()) node.fail("give a 'reason'");
  return entry;
}

AllowedFailures::AllowedFailures(const fs::path& file, const Corpus& corpus) : file_(file) {
  in_file(file, [&] {
    const Node root = parse_yaml(read_text(file));
    if (root.kind != Node::Kind::list && root.kind != Node::Kind::null)
      root.fail("expected a list of failures, each as in '- {rule: ID, reason: WHY}'");
    for (const Node& node : root.children) entries_.push_back(read_entry(node, corpus));
  });
}

std::string AllowedFailures::reason_for(const Finding& finding, const Corpus& corpus) {
  const std::vector<facts::Frame> own = own_frames(finding.stack);
  Strings reasons;
  for (Entry& entry : entries_) {
    if ((entry.test.empty() || is_in_test(finding, entry.test)) &&
        (entry.rule.empty() || has_rule(finding, entry.rule)) &&
        (entry.example.empty() || has_case(finding, entry.example, corpus)) &&
        (entry.where.empty() || is_at(own, entry.where))) {
      entry.has_matched = true;
      add_once(reasons, entry.reason);
    }
  }
  return join(reasons, "; ");
}

Strings AllowedFailures::notes() const {
  Strings lines;
  for (const Entry& entry : entries_) {
    if (!entry.has_matched) lines.push_back(std::to_string(entry.line));
  }
  if (lines.empty()) return {};
  return {fmt::format("{}: the {} {} matched nothing", file_.string(),
                      lines.size() == 1 ? "entry at line" : "entries at lines", join(lines, ", "))};
}

bool is_allowed_by_marker(const Finding& finding, const Strings& ids, const Corpus& corpus) {
  return std::ranges::any_of(ids, [&](const std::string& id) {
    return id == any_call ? !finding.fault : has_rule(finding, id) || has_case(finding, id, corpus);
  });
}

std::string slips_in_marker(const Strings& ids, const Corpus& corpus) {
  std::string text;
  for (const std::string& id : ids) {
    const Strings known = contains(id, "/") ? corpus.ids() : rule_ids();
    if (id != any_call && !fits_any(id, known))
      text +=
          "misfire: misfire_allow: " + printable(unknown_id(contains(id, "/") ? "case" : "rule", id, known)) +
          "\n";
  }
  return text;
}

}  // namespace misfire
