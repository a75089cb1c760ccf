"""Which pictures are refused, whatever decodes them."""

from scorer.messages import Message, Refusal

MOST_PIXELS = 210_000_000  # a JPEG shrinks as it is decoded; the largest phone sensors have 200 million
LEAST_SIDE = 16


class BadPhoto(Refusal):
    pass


def check_filled(data: bytes) -> None:
    if not data:
        raise BadPhoto(Message("The file is empty."))


def check_size(size: tuple[int, int], most: int) -> None:
    if size[0] * size[1] > most:
        raise BadPhoto(
            Message("This picture has more than %(most)d megapixels. Use a smaller one.", most=most // 10**6)
        )
    if min(size) < max(LEAST_SIDE, max(size) / 50):
        raise BadPhoto(Message("This picture is too small or too narrow to show a tile."))
