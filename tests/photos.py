"""Makes photos with dates and descriptions, in the places where real programs put them."""
import io
import struct
from xml.sax.saxutils import escape

from PIL import Image, PngImagePlugin

from heif_grid import box, full_box

DESCRIPTION, ORIENTATION, SAVED, XMP, WINDOWS_TITLE = 0x10e, 0x112, 0x132, 0x2bc, 0x9c9b
TAKEN, DIGITIZED = 0x9003, 0x9004
GREY = (128, 128, 128)


def exif(tags, order=">"):
    """A TIFF structure. Bytes stay as they are, and tags from 0x9000 to 0x9004 go in EXIF's own."""
    def directory(entries, start):
        table, values = b"", b""
        for tag, value in sorted(entries.items()):
            if isinstance(value, int):
                kind, layout = (3, "H2x") if tag == ORIENTATION else (4, "I")
                table += struct.pack(f"{order}HHI{layout}", tag, kind, 1, value)
                continue
            value = value if isinstance(value, bytes) else value.encode() + b"\0"
            place = struct.pack(f"{order}I", start + 6 + 12 * len(entries) + len(values))
            table += struct.pack(f"{order}HHI4s", tag, 2, len(value),
                                 value if len(value) <= 4 else place)
            values += value
        return struct.pack(f"{order}H", len(entries)) + table + bytes(4) + values

    inner = directory({tag: tags[tag] for tag in (TAKEN, DIGITIZED) if tag in tags}, 8)
    outer = {tag: value for tag, value in tags.items() if tag not in (TAKEN, DIGITIZED)}
    return ((b"MM" if order == ">" else b"II") + struct.pack(f"{order}HI", 42, 8 + len(inner)) +
            inner + directory({**outer, 0x8769: 8}, 8 + len(inner)))


def xmp(description="", date="", german=None):
    """As Lightroom writes it. `german` is a translation that comes first."""
    other = f'<rdf:li xml:lang="de">{german}</rdf:li>' if german else ""
    return f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
 <rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
   xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" photoshop:DateCreated="{date}">
  <dc:description><rdf:Alt>{other}
   <rdf:li xml:lang="x-default">{escape(description)}</rdf:li>
  </rdf:Alt></dc:description>
  <dc:creator><rdf:Seq><rdf:li>not the description</rdf:li></rdf:Seq></dc:creator>
 </rdf:Description></rdf:RDF></x:xmpmeta>   <?xpacket end="w"?>""".encode()


def iptc(caption, date=b""):
    records = b"".join(struct.pack(">3BH", 0x1c, 2, kind, len(value)) + value
                       for kind, value in [(0, b"\0\4"), (55, date), (120, caption)])
    return b"Photoshop 3.0\08BIM\4\4\0\0" + struct.pack(">I", len(records)) + records


def encode(kind, color=GREY, size=(16, 16), **options):
    data = io.BytesIO()
    Image.new("RGB", size, color).save(data, kind, **options)
    return data.getvalue()


def with_segments(picture, tags=None, xmp=None, iptc=None, order=">"):
    """A JPEG with these blocks put in."""
    segments = [(0xe1, tags and b"Exif\0\0" + exif(tags, order)),
                (0xe1, xmp and b"http://ns.adobe.com/xap/1.0/\0" + xmp), (0xed, iptc)]
    return picture[:2] + b"".join(struct.pack(">BBH", 0xff, marker, len(body) + 2) + body
                                  for marker, body in segments if body) + picture[2:]


def jpeg(tags=None, color=GREY, size=(16, 16), **blocks):
    return with_segments(encode("JPEG", color, size, quality=95), tags, **blocks)


def png(tags=None, text=(), color=GREY, size=(16, 16)):
    chunks = PngImagePlugin.PngInfo()
    for keyword, words in text:
        chunks.add_itxt(keyword, words)
    return encode("PNG", color, size, pnginfo=chunks, exif=exif(tags) if tags else b"")


def iphone_index(date, description):
    """The box `moov` with only its tags, whose header has the time in UTC of some later export."""
    tags = {b"com.apple.quicktime.make": "Apple", b"com.apple.quicktime.creationdate": date,
            b"com.apple.quicktime.description": description}
    keys = full_box(b"keys", struct.pack(">I", len(tags)), *(box(b"mdta", key) for key in tags))
    values = [box(struct.pack(">I", number), box(b"data", struct.pack(">II", 1, 0), text.encode()))
              for number, text in enumerate(tags.values(), 1)]
    return box(b"moov", full_box(b"mvhd", struct.pack(">I92x", 3_800_000_000)),
               box(b"meta", full_box(b"hdlr", bytes(4), b"mdta", bytes(14)), keys,
                   box(b"ilst", *values)))
