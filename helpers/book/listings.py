"""Code and what it prints, as lines that wrap under their own indentation."""

from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer


def code_html(source: str) -> str:
    """Return Python code in colour."""
    html = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return f'<pre class="highlight">{_lines(source, html)}</pre>'


def printed_html(text: str) -> str:
    """Return printed text, or an error's message.

    >>> printed_html("  a < b")
    '<pre class="output"><span style="--indent: 2ch">  a &lt; b\\n</span></pre>'
    """
    return f'<pre class="output">{_lines(text, escape(text))}</pre>'


def _lines(text: str, html: str) -> str:
    indents = (len(line) - len(line.lstrip(" ")) for line in text.split("\n"))
    return "".join(
        f'<span style="--indent: {indent}ch">{line}\n</span>'
        for indent, line in zip(indents, html.removesuffix("\n").split("\n"), strict=False)
    )
