//! The blocks of a Markdown page: CommonMark's, and the containers of MkDocs, MyST and footnotes.
//!
//! No Markdown crate knows those containers, and each would take their indented text for code. A test
//! compares this scanner with pulldown-cmark on CommonMark's own blocks.

use super::html::Html;
use super::markdown::Markdown;
use super::mdx_script::MdxScript;
use crate::page::lines::indent;
use crate::page::markup::{MarkerPlace, Markup, PageScanner};

/// So much indent makes code, and so much continues an admonition, a tab or a footnote.
const DEEP: usize = 4;
/// Bounds the work for each line.
const MAX_DEPTH: usize = 32;

/// The elements whose HTML block is not ended by a blank line, but by a closing tag of any of them.
const RAW_TAGS: &str = "pre script style textarea";
const RAW_ENDS: &[&str] = &["</pre>", "</script>", "</style>", "</textarea>"];
const COMMENT_END: &[&str] = &["-->"];
/// The tags that start an HTML block even with text beside them, or right under a paragraph.
const BLOCK_TAGS: &str = "address article aside base basefont blockquote body caption center col \
    colgroup dd details dialog dir div dl dt fieldset figcaption figure footer form frame frameset \
    h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link main menu menuitem nav noframes ol \
    optgroup option p param search section summary table tbody td tfoot th thead title tr track ul";
/// The directives of MyST and Quarto whose body is not Markdown.
const CODE_DIRECTIVES: &str = "code code-block code-cell sourcecode parsed-literal raw eval-rst \
    math mermaid graphviz dot doctest testcode testoutput python r julia ojs bash sh sql";

const INDENTED: MarkerPlace = MarkerPlace::Unfit(
    "less indent: Markdown shows it as code here. An example of a marker goes in a fenced block",
);

#[derive(Default)]
pub(super) struct MarkdownScanner {
    /// Only MDX has a script. It has no indented code and no HTML blocks.
    script: Option<MdxScript>,
    containers: Vec<Container>,
    /// The open MyST directives, whose fences hold Markdown.
    directives: Vec<Fence>,
    leaf: Leaf,
    /// The last line's indent inside its containers.
    indent: usize,
}

#[derive(Clone, Copy)]
enum Container {
    Quote,
    Indented(usize),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Leaf {
    #[default]
    None,
    Paragraph,
    Fenced(Fence),
    Raw {
        ends: &'static [&'static str],
    },
    Html {
        is_in_paragraph_tag: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Fence {
    character: char,
    length: usize,
}

impl MarkdownScanner {
    pub(super) fn for_mdx() -> Self {
        Self { script: Some(MdxScript::default()), ..Self::default() }
    }

    fn is_mdx(&self) -> bool {
        self.script.is_some()
    }

    fn is_deep(&self, text: &str) -> bool {
        indent(text) >= DEEP && !self.is_mdx()
    }

    /// How many of the open containers `line` continues, and its text inside them.
    fn continued<'a>(&self, mut line: &'a str) -> (usize, &'a str) {
        for (depth, container) in self.containers.iter().enumerate() {
            line = match *container {
                Container::Quote => match after_quote(line).filter(|_| !self.is_deep(line)) {
                    Some(rest) => rest,
                    None => return (depth, line),
                },
                Container::Indented(_) if line.trim().is_empty() => "",
                Container::Indented(width) if indent(line) >= width => &line[width..],
                Container::Indented(_) => return (depth, line),
            };
        }
        (self.containers.len(), line)
    }

    /// The place of `text`, if the open leaf takes it whatever it is.
    fn continue_leaf(&mut self, text: &str) -> Option<MarkerPlace> {
        match self.leaf {
            Leaf::Fenced(fence) => {
                if !self.is_deep(text) && fence.is_closed_by(text) {
                    self.leaf = Leaf::None;
                }
                Some(MarkerPlace::Code)
            }
            Leaf::Raw { ends } => {
                if has_any(text, ends) {
                    self.leaf = Leaf::None;
                }
                Some(if ends == COMMENT_END { MarkerPlace::Prose } else { MarkerPlace::Code })
            }
            // A diagram that lacks its blank lines is still one block, which can then be given them.
            Leaf::Html { is_in_paragraph_tag } if !["", "```text"].contains(&text.trim()) => {
                self.leaf = html_leaf(text, is_in_paragraph_tag);
                Some(MarkerPlace::Prose)
            }
            _ => None,
        }
    }

    /// The leaf that `text` starts.
    fn start_leaf(&mut self, text: &str, follows_paragraph: bool) -> Leaf {
        if let Some((fence, info)) = Fence::opened_by(text) {
            let name = info.strip_prefix('{').and_then(|rest| rest.split(['}', ' ', ',']).next());
            let is_prose =
                |name: &str| name.starts_with(char::is_alphabetic) && !lists(CODE_DIRECTIVES, name);
            // Colons hold Markdown too as Quarto's `::: {.note}` and Docusaurus's `:::note`.
            if fence.character == ':' && !name.is_some_and(|name| lists(CODE_DIRECTIVES, name)) {
                return Leaf::None;
            }
            if !name.is_some_and(is_prose) || self.directives.len() == MAX_DEPTH {
                return Leaf::Fenced(fence);
            }
            self.directives.push(fence);
            return Leaf::None;
        }
        if !self.is_mdx()
            && let Some(leaf) = html_block(text, follows_paragraph)
        {
            return leaf;
        }
        let is_heading = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
        let is_underline = follows_paragraph && text.trim_matches(['=', '-']).is_empty();
        let is_whole = text.is_empty() || is_heading || is_underline || is_rule(text);
        if is_whole { Leaf::None } else { Leaf::Paragraph }
    }
}

impl PageScanner for MarkdownScanner {
    fn place(&mut self, line: &str) -> MarkerPlace {
        if let Some(script) = &mut self.script
            && script.is_in_template()
        {
            script.read(line);
            return MarkerPlace::Code;
        }
        let line = expand_tabs(line);
        let (continued, mut text) = self.continued(&line);
        let continues_all = continued == self.containers.len();
        self.indent = indent(text);
        // A directive ends at its fence whatever is open inside it, but for a fence of the same kind.
        let ends_directive = self.directives.last().is_some_and(|fence| fence.is_closed_by(text));
        if ends_directive && !matches!(self.leaf, Leaf::Fenced(_)) {
            self.directives.pop();
            self.containers.truncate(continued);
            self.leaf = Leaf::None;
            return MarkerPlace::Prose;
        }
        if continues_all && let Some(place) = self.continue_leaf(text) {
            return place;
        }

        let mut opened = Vec::new();
        while continued + opened.len() < MAX_DEPTH
            && !self.is_deep(text)
            && let Some((container, rest)) = container_at(text)
        {
            opened.push(container);
            text = rest;
        }
        let follows_paragraph = self.leaf == Leaf::Paragraph && opened.is_empty();
        let is_deep = self.is_deep(text) && !text.trim().is_empty();
        self.indent = indent(text);
        self.leaf = match (is_deep, follows_paragraph) {
            (true, true) => Leaf::Paragraph,
            (true, false) => Leaf::None,
            (false, _) => self.start_leaf(text.trim(), follows_paragraph),
        };
        // A paragraph goes on in its containers even where a line leaves out their indent.
        if !(follows_paragraph && self.leaf == Leaf::Paragraph) {
            self.containers.truncate(continued);
            self.containers.extend(opened);
        }
        match self.leaf {
            _ if is_deep => INDENTED,
            Leaf::Fenced(_) => MarkerPlace::Code,
            _ => {
                self.script.iter_mut().for_each(|script| script.read(text));
                MarkerPlace::Prose
            }
        }
    }

    fn markup(&self) -> Box<dyn Markup> {
        let is_in_html = matches!(self.leaf, Leaf::Html { .. });
        if is_in_html && self.indent >= DEEP {
            return Box::new(Html);
        }
        let is_in_backticks = self.directives.iter().any(|fence| fence.character == '`');
        Box::new(Markdown {
            fence: if is_in_backticks { '~' } else { '`' },
            is_spaced: is_in_html || self.is_mdx(),
            is_in_paragraph_tag: self.leaf == Leaf::Html { is_in_paragraph_tag: true },
            spare_indent: self.indent,
        })
    }

    fn is_fenced(&self) -> bool {
        matches!(self.leaf, Leaf::Fenced(_) | Leaf::Raw { .. })
            || self.script.as_ref().is_some_and(MdxScript::is_in_template)
    }
}

impl Fence {
    /// The fence that `text` opens, and the words after it.
    fn opened_by(text: &str) -> Option<(Self, &str)> {
        let character = text.chars().next().filter(|c| "`~:".contains(*c))?;
        let info = text.trim_start_matches(character);
        let length = text.len() - info.len();
        let is_span = character == '`' && info.contains('`');
        (length >= 3 && !is_span).then_some((Self { character, length }, info.trim()))
    }

    fn is_closed_by(self, text: &str) -> bool {
        text.trim().len() >= self.length && text.trim().chars().all(|c| c == self.character)
    }
}

/// The container that `line` opens, and the text in it.
fn container_at(line: &str) -> Option<(Container, &str)> {
    if let Some(rest) = after_quote(line) {
        return Some((Container::Quote, rest));
    }
    let margin = indent(line);
    let text = line.trim_start_matches(' ');
    let (word, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let is_admonition = ["!!!", "???", "???+", "===", "===+", "===!"].contains(&word);
    if is_admonition && !rest.trim().is_empty() {
        return Some((Container::Indented(margin + DEEP), ""));
    }
    if word.starts_with("[^") && word.ends_with("]:") {
        return Some((Container::Indented(margin + DEEP), rest.trim_start()));
    }
    let number = word.strip_suffix(['.', ')']).and_then(|digits| digits.parse::<u32>().ok());
    if !(["-", "+", "*", ":"].contains(&word) || number.is_some()) || is_rule(text) {
        return None;
    }
    let gap = if indent(rest) > DEEP || rest.trim().is_empty() { 1 } else { indent(rest) };
    Some((Container::Indented(margin + word.len() + gap), rest.get(gap..).unwrap_or_default()))
}

fn after_quote(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(' ').strip_prefix('>')?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

fn is_rule(text: &str) -> bool {
    let is_rule_of =
        |mark| text.chars().all(|c| c == mark || c == ' ') && text.matches(mark).count() > 2;
    ['-', '*', '_'].into_iter().any(is_rule_of)
}

/// The HTML block that `text` starts, by CommonMark's seven conditions.
fn html_block(text: &str, follows_paragraph: bool) -> Option<Leaf> {
    let tag = text.strip_prefix('<')?.to_ascii_lowercase();
    let is_closing = tag.starts_with('/');
    let unslashed = &tag[usize::from(is_closing)..];
    let after_name = unslashed.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let name = &unslashed[..unslashed.len() - after_name.len()];
    let has_name = name.starts_with(char::is_alphabetic)
        && (after_name.is_empty()
            || [" ", ">", "/>"].iter().any(|end| after_name.starts_with(end)));
    let ends: &[&str] = match tag.as_bytes() {
        [b'!', b'-', b'-', ..] => COMMENT_END,
        [b'?', ..] => &["?>"],
        [b'!', b'a'..=b'z', ..] => &[">"],
        _ if text.starts_with("<![CDATA[") => &["]]>"],
        _ if has_name && !is_closing && lists(RAW_TAGS, name) && !after_name.starts_with('/') => {
            RAW_ENDS
        }
        _ => {
            let is_alone =
                tag.find('>').is_some_and(|end| end + 1 == tag.len()) && !follows_paragraph;
            return (has_name && (is_alone || lists(BLOCK_TAGS, name)))
                .then(|| html_leaf(text, false));
        }
    };
    Some(if has_any(text, ends) { Leaf::None } else { Leaf::Raw { ends } })
}

fn has_any(text: &str, ends: &[&str]) -> bool {
    let lower = text.to_ascii_lowercase();
    ends.iter().any(|end| lower.contains(end))
}

fn html_leaf(text: &str, was_in_paragraph_tag: bool) -> Leaf {
    let lower = text.to_ascii_lowercase();
    let opened = lower.rfind("<p ").max(lower.rfind("<p>"));
    let closed = lower.rfind("</p>");
    let is_in_paragraph_tag = if opened == closed { was_in_paragraph_tag } else { opened > closed };
    Leaf::Html { is_in_paragraph_tag }
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn expand_tabs(line: &str) -> String {
    let mut pieces = line.split('\t');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        expanded += &" ".repeat(DEEP - expanded.len() % DEEP);
        expanded += piece;
    }
    expanded
}
