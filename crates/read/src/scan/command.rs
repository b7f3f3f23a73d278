//! Which JVM a shell command looks at.

use super::subject::Subject;
use crate::cursor::{Cursor, contains, contains_any};
use crate::host;

const LONGEST_COMMAND: usize = 400;

/// Reads `ops@app-1:~$ jstat -gcutil 411`, `kubectl exec shop-a -- jcmd 1` or `curl app-1:9404`.
pub(super) fn subject_of(text: &[u8]) -> Option<Subject> {
    if text.len() > LONGEST_COMMAND || text.first()?.is_ascii_digit() {
        return None;
    }
    let words = text.split(|byte| b" \t'\"`".contains(byte)).filter(|word| !word.is_empty());
    let is_tool =
        |word: &[u8]| matches!(program(word), b"jstat" | b"jcmd" | b"jmap" | b"curl" | b"wget");
    let at = words.clone().position(is_tool)?;
    let words: Vec<&[u8]> = words.collect();
    let arguments = words[at + 1..].split(|word| *word == b"|").next()?;
    let here = place_of_command(&words[..at]).and_then(host::literal).map(Into::into);
    if program(words[at]).starts_with(b"j") {
        let is_reading = match program(words[at]) {
            b"jstat" => arguments.first()?.starts_with(b"-"),
            _ => arguments.iter().any(|argument| contains(argument, "histo")),
        };
        let pid = operand(arguments, |option| option == b"-h").and_then(whole_number);
        return is_reading.then_some(Subject { host: here, pid, port: None });
    }
    let (remote, port) = arguments.iter().find_map(|word| metrics_address(word))?;
    let is_local = matches!(remote, b"localhost" | b"127.0.0.1");
    let host = if is_local { here } else { host::literal(remote).map(Into::into) };
    Some(Subject { host, pid: None, port })
}

fn program(word: &[u8]) -> &[u8] {
    word.rsplit(|&byte| byte == b'/').next().unwrap_or(word)
}

/// Where the words before a tool have it run: on the far side of `ssh` or `exec`, or at the prompt.
fn place_of_command<'a>(words: &[&'a [u8]]) -> Option<&'a [u8]> {
    match words.iter().rposition(|word| matches!(*word, b"ssh" | b"exec")) {
        Some(at) => {
            let has_value = if words[at] == b"ssh" { has_value_in_ssh } else { has_value_in_exec };
            let place = operand(&words[at + 1..], has_value)?;
            place.strip_prefix(b"pod/").unwrap_or(place).rsplit(|&byte| byte == b'@').next()
        }
        None => {
            let mut prompt = words.iter().take(2).find_map(|word| Cursor::after(word, "@"))?;
            Some(prompt.take_while(host::is_in_name))
        }
    }
}

fn has_value_in_ssh(option: &[u8]) -> bool {
    matches!(option, [b'-', letter] if b"bcDEeFIiJLlmOoPpQRSWw".contains(letter))
}

fn has_value_in_exec(option: &[u8]) -> bool {
    match option.strip_prefix(b"--") {
        Some(b"" | b"stdin" | b"tty" | b"quiet" | b"interactive" | b"privileged") => false,
        Some(long) => !long.contains(&b'='),
        None => matches!(option, [b'-', letter] if b"cenuw".contains(letter)),
    }
}

/// The first word that is neither an option nor the value of one.
fn operand<'a>(words: &[&'a [u8]], has_value: fn(&[u8]) -> bool) -> Option<&'a [u8]> {
    let is_operand =
        |&at: &usize| !words[at].starts_with(b"-") && (at == 0 || !has_value(words[at - 1]));
    (0..words.len()).find(is_operand).map(|at| words[at])
}

/// The host and port of a word that is the address of an exporter, or of Jolokia.
fn metrics_address(word: &[u8]) -> Option<(&[u8], Option<u16>)> {
    let address = Cursor::after(word, "://").map_or(word, |address| address.rest());
    let mut parts = address.splitn(2, |&byte| byte == b'/');
    let mut authority = parts.next()?.rsplit(|&byte| byte == b'@').next()?.split(|&it| it == b':');
    let (host, port) = (authority.next()?, authority.next().and_then(whole_number));
    let is_metrics = match parts.next().unwrap_or_default() {
        [] => port.is_some(),
        path => contains_any(path, &["metrics", "prometheus", "jolokia"]),
    };
    (is_metrics && !host.is_empty()).then_some((host, port))
}

pub(super) fn whole_number<T: TryFrom<u64>>(word: &[u8]) -> Option<T> {
    let mut digits = Cursor::new(word);
    digits.int().filter(|_| digits.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_names_the_place_and_process_that_it_reads() {
        for (command, expected) in [
            ("ops@app-1:~$ sudo -u shop jstat -gcutil -h 20 411 1000", "app-1 pid 411"),
            ("[ops@app-1 logs]$ /opt/jdk/bin/jmap -histo 411", "app-1 pid 411"),
            ("ops@gate:~$ ssh -i key ops@app-2 'jstat -gcutil $(pgrep java) 1000'", "app-2"),
            ("ops@gate:~$ ssh $host jstat -gcutil 411", "pid 411"),
            (
                "kubectl exec -n shop -it pod/cart-0 -c app -- jcmd 1 GC.class_histogram",
                "cart-0 pid 1",
            ),
            ("$ docker exec -i cart jstat -gc 7", "cart pid 7"),
            ("ops@gate:~$ curl -s http://me:secret@app-3:9404/metrics", "app-3 port 9404"),
            ("kubectl exec -it --kubeconfig prod shop-a -- jstat -gc 1", "shop-a pid 1"),
            ("curl -H \"Accept: text/plain\" app-1:9404 | tee out/metrics", "app-1 port 9404"),
            ("kubectl exec deploy/shop -- jstat -gc 1", "pid 1"),
            ("root@cart-0:/# wget -qO- localhost:8080/metrics", "cart-0 port 8080"),
        ] {
            assert_eq!(&*subject_of(command.as_bytes()).unwrap().name(), expected);
        }
        for other in [
            "ops@app-1:~$ tail gc.log",
            "I ran jstat 3 times",
            "jcmd 0 VM.uptime",
            "curl app-2:80/health",
        ] {
            assert_eq!(subject_of(other.as_bytes()), None, "{other}");
        }
    }
}
