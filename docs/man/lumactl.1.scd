lumactl(1)

# NAME

lumactl - control a running lumad

# SYNOPSIS

*lumactl* [*--socket* _PATH_] [*--json*] _COMMAND_ [_ARGUMENT_]... [_OPTION_]...

# DESCRIPTION

lumactl sends one command to *lumad*(8) and prints the reply. To control the
system's service, a user must be in group lumad.

# COMMANDS

*next*, *prev*, *goto* _N_|_NAME_
	Move through the playlist. _NAME_ is a scene, a file's name with or without
	its extension, or a path.

*show* _SCENE_|_PATH_|-, *text* _WORDS_...
	Show this for *--hold*, and then go on with the playlist. A page of a PDF is
	named as in _menu.pdf#page=2_.

*clear*
	End a message or an alert.

*play* [_PLAYLIST_]
	Keep to a playlist, or follow the schedules again.

*cover*, *reveal* [_SCENE_|_PATH_]
	Close a curtain, and open it.

*pause*, *resume*, *toggle-pause*
	Stop and start the show's clock.

*tap* _X_ _Y_
	Act as a finger there. Both are fractions of the screen, from its top left.

*cues*, *cancel* _ID_
	List and drop the commands that wait for their time.

*overlay* _NAME_ on|off|auto, *overlay* _NAME_ text [_WORDS_...]
	Switch an overlay, where auto follows its calendar keys; or replace its
	words, until text is given with none.

*power* on|off|auto
	Switch the screen, or leave that to the schedules.

*brightness* _N_%|auto
	Dim the screen, from 1% to 100%, or leave that to the schedules. It takes
	*--at* and *--after*.

*release* [-- _PROGRAM_...], *acquire*
	Lend the screens and input devices, and take them back.

*reload*
	Read the ini file again. If it has a mistake, the old settings stay.

*settings* [_TEXT_]
	List the displays, playlists, schedules, overlays and transitions, and which
	of their keys the web page cannot change. With _TEXT_, list them as they
	would be if lumad-web.ini held that text, or say what is wrong with it.

*status*, *stats*, *list*
	Print the state, the counters, or the playlist's slides.

*health*
	Print a verdict and the problems, as a monitoring plugin does. See EXIT
	STATUS.

*screenshot* _FILE_
	Write what is on the screen as a PNG. With *--preview* _PIXELS_ it is a
	JPEG, with at most that many on its longer side.

*notice* _HEADING_ [_LINE_]...
	For programs on the socket: put these lines on the built-in fallback
	screen, for as long as the connection lasts.

*events*, *subscribe*
	Print events as they happen.

*restrict*
	For programs on the socket: the rest of this connection can name only what
	the ini file names, and can neither lend the screens nor take a screenshot.

*help* [_COMMAND_|commands|options]
	Print a command's options and an example, every command, or every option
	with its values and default.

# OPTIONS

*--socket* _PATH_
	The daemon's socket; also $LUMAD_SOCKET.

*--json*
	Print the reply as it came.

*--display* _NAME_
	Address one display of several.

*--help*, *--version*
	Print an overview, or the version.

A command that changes the scene takes the look keys and transition keys of
*lumad.ini*(5) as options, and these:

*--alert*
	For *show* and *text*: cut in at once, wake the screen, and refuse other
	changes of scene until *clear*, another alert, or the end of a *--hold*.

*--wait*
	Return when the last frame is on the screen.

*--now*
	Cut a running transition short rather than queue behind it.

*--after* _DURATION_, *--at* _TIME_
	Do it later, by the show's clock or by the wall clock.

# EXIT STATUS

0 when done, 1 when refused or failed, 2 for bad usage, 3 when no daemon
answers. A command waits for as long as it takes, but gives up on a daemon that
has answered nothing for 15 seconds.

For *health*: 0 when all is well; 1 when the sign plays but something needs a
person; 2 when the playlist should be showing and is not, or the daemon is down
or has not answered in 8 seconds; 3 when the check itself failed, by bad usage
or for lack of the right to use the socket.

# EXAMPLES

```
lumactl show offer.png --hold 30s --transition hearts
lumactl text Back in ten minutes --hold forever
lumactl text Please leave the building --alert --background red
lumactl clear
```

# SEE ALSO

*lumad*(8), *lumad-protocol*(7), _@docdir@/protocol.md_
