"""Rewrites a host file in this process."""

from functools import cache

from mlirtext.embedded.kinds import kind_of
from mlirtext.embedded.rewriting import rewrite_host
from mlirtext.rules.loading import load_rules
from mlirtext.rules.one_line import rename_rule, rewrite_rule


@cache
def migration(pattern, template):
    return load_rules([rewrite_rule(pattern, (), template)])


@cache
def rename(old="my.old", new="my.new"):
    return load_rules([rename_rule(old, new)])


def swap():
    return migration("my.old %a, %b : $t", "my.new %b, %a : $t")


def rewritten(name, text, rules):
    """The result, which must be the same with CRLF and a byte order mark, and which a second run must leave."""
    kind = kind_of(name, text)
    result = rewrite_host(kind, text, rules)
    as_on_windows = rewrite_host(kind, "\ufeff" + text.replace("\n", "\r\n"), rules)
    assert as_on_windows.text == "\ufeff" + result.text.replace("\n", "\r\n")
    assert [each[:4] for each in as_on_windows.diagnostics] == [each[:4] for each in result.diagnostics]
    assert rewrite_host(kind, result.text, rules).text == result.text
    return result


def warnings(result):
    return [(each.line, each.message) for each in result.diagnostics if each.severity != "note"]
