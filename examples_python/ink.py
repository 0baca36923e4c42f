"""Draws a photograph in ink and wash: python ink.py photo.jpg out.png. It needs Pillow."""

import sys

import gpcogl
import numpy as np
from PIL import Image

INK = """#version 130
uniform sampler2DRect photo;
uniform float weight;
out vec3 result;

vec3 at(int dx, int dy) { return texture(photo, gl_FragCoord.xy + vec2(dx, dy)).rgb; }

void main() {
    vec3 across = at(1, 0) - at(-1, 0), down = at(0, 1) - at(0, -1);
    float line = smoothstep(0.1, 1.0, weight * length(vec2(length(across), length(down))));
    vec3 wash = 0.3 + 0.7 * sqrt(at(0, 0));
    result = wash * (1.0 - 0.85 * line);
}
"""

source, destination = sys.argv[1:]
with Image.open(source) as picture, gpcogl.Context() as ctx:
    # The bytes go to the device as they are, and the shader sees them as floats from 0 to 1.
    photo = ctx.array(np.asarray(picture.convert("RGB")), "unorm8")
    drawing = ctx.compile(INK)(ctx.zeros_like(photo), photo=photo, weight=1.8)
    Image.fromarray(drawing.get()).save(destination)
