"""A notebook's Markdown as HTML."""

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from helpers.book.listings import code_html, printed_html
from helpers.book.mathml import with_mathml


class _Renderer(IPythonRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return code_html(code) if info == "python" else printed_html(code)


def to_html(source: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
    """Return the HTML for a notebook's Markdown.

    >>> to_html("*One* $x^2$").strip()
    '<p><em>One</em> <math><msup><mi>x</mi><mn>2</mn></msup></math></p>'
    """
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return with_mathml(source, MarkdownWithMath(renderer=renderer).render)
