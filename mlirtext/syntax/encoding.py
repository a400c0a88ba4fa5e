"""Between bytes and text, such that bytes that are not UTF-8 come back as they were."""


def decode(data: bytes | bytearray) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
