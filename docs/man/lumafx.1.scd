lumafx(1)

# NAME

lumafx - preview and export lumad's transitions

# SYNOPSIS

*lumafx* _COMMAND_ [_OPTION_]...

# DESCRIPTION

lumafx runs the loader and blender of *lumad*(8) without a screen, so its frames
are those that a display of the same size gets.

# COMMANDS

*list*
	Print the transitions' names.

*render* [_BEFORE_ _AFTER_] *-o* _OUT_
	Render a transition between two image files, colours or scenes. _OUT_ is
	a .webp, a .y4m or numbered PNGs such as f-%03d.png.

*still* [_SLIDE_] *-o* _OUT_.jpg|_OUT_.png [*--text* _WORDS_] [*--shrink* _N_]
	Write one slide, with its width and height divided by _N_. A _SLIDE_ of - is
	the file on standard input.

*mask* *-o* _OUT_.png|_OUT_.pgm [*--depth* 8|16|24]
	Write the finished mask. Kdenlive, Shotcut and other programs built on MLT
	read all 16 bits only from a PGM.

*sheet* *-o* _OUT_.png [*--frames* _N_] [*--columns* _N_]
	Write a sprite sheet.

*gallery* [_BEFORE_ _AFTER_] *-o* _FOLDER_
	Write a web page on which every transition plays.

*encode* _RECORDING_ *-o* _OUT_.webp
	Turn a recording of the headless back end into an animation.

# OPTIONS

*-o*, *--output* _PATH_
	Where to write.

*-c*, *--config* _FILE_
	An ini file with more transitions and scenes.

*--ignore-errors*
	Pass over that file's mistakes, as lumad does.

*--transition* _NAME_|_FILE_
	A transition, a mask file, or a video as a track matte.

*--size* _WIDTHxHEIGHT_
	The size of the screen.

*--progress* _TIME_
	Render one PNG, at this time from 0 to 1. For *mask*, the time at which a mask
	with key frames is exported; the default is 0.5.

*--time* _DURATION_
	How far into a video or a *--motion* the transition starts: into _BEFORE_,
	or into _AFTER_ if only that moves.

*--fps* _N_, *--hold* _DURATION_, *--quality* _N_
	An animation's rate, its rest on each picture, and a WebP's or
	JPEG's quality.

*--simd* _SET_
	The blender's instruction set.

*--help*, *--version*
	Print every option with its values and default, or the version.

The look keys and transition keys of *lumad.ini*(5) are options too.

# EXIT STATUS

0 when done, 1 when a file cannot be read or written, 2 for bad usage.

# SEE ALSO

*lumad*(8), _@docdir@/lumafx.md_
