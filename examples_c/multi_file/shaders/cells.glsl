// What every filter takes and gives: masks of 0 and 1.
#version 140

uniform isampler2DRect mask;
out int result;
