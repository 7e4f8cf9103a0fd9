// YAML to Node. It listens to yaml-cpp's events, because that library's own tree hides tags and duplicates.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>
#include <sstream>

#include "base/node_builder.hpp"

namespace misfire {
namespace {

using Kind = Node::Kind;

class YamlListener : public YAML::EventHandler {
 public:
  explicit YamlListener(std::string_view text) : text_(text) {}

  int last_line() const { return last_line_; }
  Node take() { return builder_.take(); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp finds empty documents for ever after some stray characters, such as a comma.
    if (++documents_ > 8) throw LineError(mark.line + 1, "not valid YAML: a stray character");
    document_line_ = mark.line + 1;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) remember(anchor, builder_.value(Kind::null, "", mark.line + 1));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    check(mark, tag);
    if (builder_.wants_key()) {
      builder_.key(text, mark.line + 1);
    } else {
      remember(anchor, builder_.value(Kind::scalar, text, mark.line + 1));
    }
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw LineError(mark.line + 1, "an alias must name a value that is complete");
    repeat(found->second, mark.line + 1);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  void check(const YAML::Mark& mark, const std::string& tag) {
    last_line_ = mark.line + 1;
    if (documents_ > 1) throw LineError(document_line_, "a second document begins here; remove the '---'");
    // Quoted text has the tag "!" too. Typed, it would turn `! = 90` into `= 90`.
    const auto start = static_cast<size_t>(mark.pos);
    if (tag == "?" || (tag == "!" && (start >= text_.size() || text_[start] != '!'))) return;
    throw LineError(mark.line + 1, fmt::format("YAML takes '{}' for a tag; put the value in quotes", tag));
  }

  void open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    check(mark, tag);
    builder_.open(kind, mark.line + 1);
    open_anchors_.push_back(anchor);
  }

  void close() {
    remember(open_anchors_.back(), builder_.close());
    open_anchors_.pop_back();
  }

  void remember(YAML::anchor_t anchor, const Node& node) {
    if (anchor == YAML::NullAnchor) return;
    charge(node, node.line);
    anchors_[anchor] = node;
  }

  // Every copy is paid for before it is made, which is what stops an alias bomb.
  void charge(const Node& node, int line) {
    copied_bytes_ += sizeof node + node.key.size() + node.scalar.size();
    if (copied_bytes_ > 4 * max_yaml_size) throw LineError(line, "aliases expand past the limit of 8 MiB");
    for (const Node& child : node.children) charge(child, line);
  }

  void repeat(const Node& node, int line) {
    charge(node, line);
    copy(node, line);
  }

  void copy(const Node& node, int line) {
    if (node.kind != Kind::list && node.kind != Kind::map) {
      builder_.value(node.kind, node.scalar, line);
      return;
    }
    builder_.open(node.kind, line);
    for (const Node& child : node.children) {
      if (node.kind == Kind::map) builder_.key(child.key, line);
      copy(child, line);
    }
    builder_.close();
  }

  std::string_view text_;
  NodeBuilder builder_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<YAML::anchor_t> open_anchors_;
  size_t copied_bytes_ = 0;
  int documents_ = 0;
  int document_line_ = 1;
  int last_line_ = 1;
};

}  // namespace

Node parse_yaml(const std::string& text) {
  if (text.size() > max_yaml_size) throw LineError(1, "larger than the limit of 2 MiB");
  if (contains(text, std::string_view("\0", 1))) throw LineError(1, "not text: it has a zero byte");
  // Without a mark of the document's end, yaml-cpp lets an open quotation swallow the rest of the file.
  std::istringstream stream(text + (text.ends_with('\n') ? "...\n" : "\n...\n"));
  YamlListener listener(text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(listener)) continue;
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR)
      throw LineError(listener.last_line(), "not valid YAML: from here on, a quotation is never closed");
    throw LineError(std::max(error.mark.line, 0) + 1,
                    fmt::format("not valid YAML: {}; indent with spaces, and quote a value that has a colon "
                                "or begins with a sign",
                                error.msg));
  }
  return listener.take();
}

}  // namespace misfire
