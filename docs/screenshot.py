"""Draws docs/screenshot.png from the real app. Run from the top folder: python -m docs.screenshot

It needs the dev extra and the DejaVu Sans Mono font.
"""

import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tests.pseudo_terminal import GDTUI, Terminal

SIZE, KEYS = (124, 36), "g 0.3 tab 3 enter g 0.5 tab 2 enter N n n"
WIDTH, HEIGHT = 12, 24  # of a cell, in pixels
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))

with tempfile.TemporaryDirectory() as home:
    folders = {"XDG_STATE_HOME": home, "XDG_CONFIG_HOME": home}
    with Terminal([GDTUI], SIZE, **folders) as terminal:
        terminal.wait_for("step 0")
        terminal.press(KEYS)
        terminal.wait_for("step 12")
        cells = terminal.cells
        terminal.send("q")
        terminal.finish()

image = Image.new("RGB", (SIZE[0] * WIDTH, SIZE[1] * HEIGHT))
draw, font = ImageDraw.Draw(image), ImageFont.truetype("DejaVuSansMono.ttf", 20)
for row, line in enumerate(cells):
    for column, cell in enumerate(line):
        x, y = column * WIDTH, row * HEIGHT
        draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), f"#{cell.bg}")
        if cell.data == "▀":
            draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT // 2 - 1), f"#{cell.fg}")
        elif "\u2800" <= cell.data <= "\u28ff":
            for bit, (across, down) in enumerate(BRAILLE_DOTS):
                if ord(cell.data) >> bit & 1:
                    left, top = x + 1 + 6 * across, y + 1 + 6 * down
                    draw.rectangle((left, top, left + 2, top + 2), f"#{cell.fg}")
        elif cell.data != " ":
            draw.text((x, y + 19), cell.data, f"#{cell.fg}", font, anchor="ls")
image.quantize(128, dither=Image.Dither.NONE).save(
    Path(__file__).with_suffix(".png"), optimize=True
)
