lumad-protocol(7)

# NAME

lumad-protocol - the control socket of lumad

# DESCRIPTION

*lumad*(8) listens on a Unix stream socket; the service's is
_/run/lumad/lumad.sock_. A request is one line: words split at white space, or
a JSON array of strings and numbers. Each gets one line of JSON, in order, in which "ok" is
true, or false beside an "error".

```
echo next | socat - UNIX-CONNECT:/run/lumad/lumad.sock
["show", "/srv/offers/two for one.png", "--hold", "30s"]
```

# REQUESTS

The commands and their options are those of *lumactl*(1): *next*, *prev*,
*goto*, *show*, *text*, *clear*, *play*, *cover*, *reveal*, *pause*, *resume*,
*toggle-pause*, *tap*, *cues*, *cancel*,
*overlay*, *power*, *brightness*,
*release*, *acquire*, *reload*,
*settings*, *status*, *health*, *stats*, *list*, *screenshot*, *notice*,
*subscribe* and *restrict*.

On the socket, *screenshot* takes no file, and answers with base64 in "png", or
with --preview in "jpeg".
These options are for programs:

*--verify*
	Reply when the slide has been read, or with the error.

*--folder* _PATH_
	Where relative paths start.

*--fd*
	Read the picture from the descriptor that is sent with the line.

*--live*
	With *--fd*: the descriptor is a pipe with Matroska or MPEG-TS in it, which
	plays until it ends.

*--lease*
	With *release*: take the screens back when the connection closes.

*--link* _URL_
	With *notice*: draw it as a QR code.

# EVENTS

After *subscribe*, events come between the replies. Each has its name in
"event", and the time on CLOCK_MONOTONIC in "time_ms". The names are
*transition-start*, *halfway*, *transition-end*, *paused*, *resumed*,
*playlist*, *skipped*, *power*, *brightness*,
*tv*, *display*, *input*, *reloaded*, *state*,
*health* and *listing*.

# SEE ALSO

The fields of replies and events, and the limits, are in
_@docdir@/protocol.md_.
