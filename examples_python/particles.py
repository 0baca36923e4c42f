"""Two kinds of particles that unmix: python particles.py out.png. It needs Pillow.

All repel when they overlap, those of one kind attract when they are near, and all are jostled.
Each step sorts them by the square that they are in, so one meets only those of nine squares.
"""

import sys

import gpcogl
import numpy as np
from PIL import Image

# The world wraps, and is SIDE squares across. No force reaches further than one square.
SIDE = 40
# The particles fill an array of this shape. Each is x, y, its kind and its number.
SHAPE = (64, 128)

COMMON = f"""#version 430
#include <gpcogl/random.glsl>
const int SIDE = {SIDE};
uniform sampler2DRect particles;
uniform usampler2DRect starts, counts;

vec4 particle(uint index) {{ return texelFetch(particles, ivec2(index % {SHAPE[1]}, index / {SHAPE[1]})); }}
ivec2 square_of(vec2 place) {{ return (ivec2(floor(place)) + SIDE) % SIDE; }}
vec2 the_short_way(vec2 offset) {{ return offset - SIDE * round(offset / SIDE); }}

// Calls `meet` for each particle that is within one square of `place`.
void meet(vec4 other, vec2 offset);
void meet_all(vec2 place) {{
    for (int near = 0; near < 9; near++) {{
        ivec2 square = square_of(floor(place) + vec2(near % 3 - 1, near / 3 - 1));
        uint first = texelFetch(starts, square).r, end = first + texelFetch(counts, square).r;
        for (uint index = first; index < end; index++) {{
            vec2 offset = the_short_way(particle(index).xy - place);
            if (length(offset) < 1.0) meet(particle(index), offset);
        }}
    }}
}}
"""

TALLY = """
layout(std430) buffer Tallies { uint tallies[]; };
out uint key;

void main() {
    ivec2 square = square_of(texture(particles, gl_FragCoord.xy).xy);
    key = uint(square.y * SIDE + square.x);
    atomicAdd(tallies[key], 1u);
}
"""

MOVE = """
uniform float jostle;
uniform uint turn;
out vec4 moved;
vec4 self;
vec2 force = vec2(0);

void meet(vec4 other, vec2 offset) {
    float apart = length(offset), liking = other.z == self.z ? 0.5 : -0.5;
    float pull = liking * (1.0 - apart) * apart - 6.0 * max(0.42 - apart, 0.0);
    force += pull * offset / max(apart, 1e-6);
}

void main() {
    self = texture(particles, gl_FragCoord.xy);
    meet_all(self.xy);
    vec2 kick = random_normal(uvec4(self.w, turn, 0, 0), uvec2(1, 0)).xy;
    moved = vec4(mod(self.xy + 0.08 * force + jostle * kick, SIDE), self.zw);
}
"""

PAINT = """
uniform float zoom;
out vec3 colour;

void meet(vec4 other, vec2 offset) {
    float radius = length(offset) / 0.17;
    vec3 tint = other.z == 0.0 ? vec3(1.0, 0.7, 0.25) : vec3(0.15, 0.6, 0.9);
    colour = mix(tint, colour, smoothstep(0.75, 1.2, radius));
}

void main() {
    colour = vec3(0.04, 0.05, 0.12);
    meet_all(gl_FragCoord.xy / zoom);
}
"""


class World:
    def __init__(self, ctx: gpcogl.Context) -> None:
        numbers = np.arange(SHAPE[0] * SHAPE[1]).reshape(SHAPE)
        places = SIDE * np.random.default_rng(0).random((*SHAPE, 2))
        self.particles = ctx.array(np.dstack([places, numbers % 2, numbers]).astype(np.float32))
        self.keys = ctx.zeros(SHAPE, np.uint32)
        self.counts, self.starts = (ctx.zeros((SIDE, SIDE), np.uint32) for _ in range(2))
        self.tallies = ctx.buffer(None, np.zeros((SIDE, SIDE), np.uint32))
        self.tally, self.move, self.paint = (
            ctx.compile(COMMON + it) for it in (TALLY, MOVE, PAINT)
        )

    def cell_list(self) -> dict[str, gpcogl.Array]:
        """Sorts the particles, and finds where those of each square start."""
        self.tallies.clear()
        self.tally(self.keys, particles=self.particles, Tallies=self.tallies)
        self.keys.sort(self.particles)
        self.counts.put(self.tallies)
        self.counts.scan(self.starts, exclusive=True)
        return {"particles": self.particles, "starts": self.starts, "counts": self.counts}

    def step(self, turn: int, jostle: float) -> None:
        self.move(self.particles, **self.cell_list(), turn=turn, jostle=jostle)


def main(destination: str, steps: int = 400, zoom: int = 14) -> None:
    with gpcogl.Context() as ctx:
        world = World(ctx)
        for turn in range(steps):
            world.step(turn, jostle=0.08 * (1 - turn / steps))
        picture = ctx.zeros((SIDE * zoom, SIDE * zoom, 3), "unorm8")
        world.paint(picture, **world.cell_list(), zoom=zoom)
        Image.fromarray(picture.get()).save(destination)


if __name__ == "__main__":
    main(sys.argv[1])
