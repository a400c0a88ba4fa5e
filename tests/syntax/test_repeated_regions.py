"""A region whose text came before is copied and not read. The tree must be the same either way."""

from references import texts_in

from mlirtext.syntax import skeleton
from mlirtext.syntax.document import chunk_spans


def shape_of(chunk):
    def of_region(region):
        return region.start, region.end, list(region.labels), [(op.start, op.region is region) for op in region.ops]

    ops = [(op.name, op.start, op.end, op.region.start, [*map(of_region, op.regions)]) for op in chunk.ops]
    return ops, chunk.doubts, chunk.lone_names, chunk.slashes, chunk.error and (chunk.error.message, chunk.error.offset)


def test_real_files_read_alike_without_copies(monkeypatch):
    texts = [text for folder in ("corpus", "models", "syntax") for text in texts_in(folder).values()]
    spans = [(text, *span) for text in texts for span in chunk_spans(text)]
    copied = [(span, chunk) for span in spans if (chunk := skeleton.read_chunk(*span)).repeats]
    assert sum(len(chunk.repeats) for _, chunk in copied) > 1000
    monkeypatch.setattr(skeleton, "LONGEST_REPEAT", 0)
    for span, chunk in copied:
        plain = skeleton.read_chunk(*span)
        assert not plain.repeats
        assert shape_of(chunk) == shape_of(plain)


def test_a_text_that_depends_on_the_op_around_it_is_read_each_time():
    body = " {\n  a.first\n  second %x\n}\n"
    text = f"a.top {{\na.outer{body}b.outer{body}}}"
    assert not skeleton.read_chunk(text, 0, len(text)).repeats


def test_a_copy_has_values_of_its_own():
    body = " {\n^bb0(%x: f32):\n  a.use %x\n}\n"
    text = f"a.top {{\na.first{body}a.second{body}}}"
    chunk = skeleton.read_chunk(text, 0, len(text))
    assert len(chunk.repeats) == 1
    assert [op.operands[0].value.offset for op in chunk.ops[2::2]] == [text.index("%x"), text.rindex("%x:")]
    # The end of the chunk cuts the second one short.
    assert skeleton.read_chunk(text, 0, text.rindex("a.use")).error.offset == text.rindex("{")
