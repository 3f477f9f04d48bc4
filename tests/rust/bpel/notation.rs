//! A short notation for BPEL. XML stays as it is, and these stand for activities:
//!
//! | `[A]` | an `empty` named A |
//! | `[?x]`, `[??x]` | a `receive` of operation x on the partner link p, and one that creates the instance |
//! | `[=x]`, `[=x:f]` | a `reply`, and one with a fault |
//! | `[!x]`, `[!!x]` | an `invoke`, one-way and two-way |
//! | `[^f]` | a `throw` |
//!
//! In the brackets may follow `>l` for the source of a link, `>l?` for one with a condition, `>l-`
//! for one that is false, and `<l` for a target. `{l m}` declares links. `(` and `)` are a
//! `sequence`.

pub fn process(body: &str) -> String {
    let (mut text, mut rest) = (String::new(), body);
    while let Some(first) = rest.chars().next() {
        let closing = ["<>", "[]", "{}"]
            .iter()
            .find_map(|pair| pair.strip_prefix(first));
        let length = match first {
            '<' if rest.starts_with("<condition") || rest.starts_with("<joinCondition") => {
                rest.find("</").unwrap()
            }
            _ => closing.map_or(first.len_utf8(), |closing| rest.find(closing).unwrap() + 1),
        };
        let (part, after) = rest.split_at(length);
        let words = || part[1..length - 1].split_whitespace();
        text += &match first {
            '[' => activity(&words().collect::<Vec<_>>()),
            '{' => format!(
                "<links>{}</links>",
                words()
                    .map(|it| format!("<link name='{it}'/>"))
                    .collect::<String>()
            ),
            '(' => "<sequence>".to_owned(),
            ')' => "</sequence>".to_owned(),
            _ => part.to_owned(),
        };
        rest = after;
    }
    let namespace = "http://docs.oasis-open.org/wsbpel/2.0/process/executable";
    format!(
        "<process name='P' xmlns='{namespace}' xmlns:bpel='{namespace}' xmlns:t='urn:test'>{text}</process>"
    )
}

fn activity(words: &[&str]) -> String {
    let (sign, name) = words[0].split_at(words[0].find(char::is_alphabetic).unwrap());
    let (name, fault) = name.split_once(':').map_or((name, String::new()), |it| {
        (it.0, format!("faultName='t:{}'", it.1))
    });
    let call = |more: &str| {
        format!(
            "name='{}{name}' partnerLink='p' operation='{name}' {more}",
            &sign[..1]
        )
    };
    let (tag, attributes) = match sign {
        "" => ("empty", format!("name='{name}'")),
        "?" => ("receive", call("")),
        "??" => ("receive", call("createInstance='yes'")),
        "=" => ("reply", call(&fault)),
        "!" => ("invoke", call("")),
        "!!" => ("invoke", call("outputVariable='v'")),
        _ => ("throw", format!("faultName='t:{name}'")),
    };
    let source = |link: &str| {
        let name = link.trim_end_matches(['?', '-']);
        let condition = match &link[name.len()..] {
            "" => String::new(),
            sign => {
                format!(
                    "<transitionCondition>{}</transitionCondition>",
                    if sign == "?" { name } else { "false()" }
                )
            }
        };
        format!("<source linkName='{name}'>{condition}</source>")
    };
    let sources: String = words[1..]
        .iter()
        .filter_map(|it| it.strip_prefix('>'))
        .map(source)
        .collect();
    let targets = words[1..].iter().filter_map(|it| it.strip_prefix('<'));
    let targets: String = targets
        .map(|link| format!("<target linkName='{link}'/>"))
        .collect();
    format!("<{tag} {attributes}><targets>{targets}</targets><sources>{sources}</sources></{tag}>")
}
