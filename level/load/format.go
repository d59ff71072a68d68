package load

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gaitnet/gait/level/load/internal/gltf"
	"github.com/gaitnet/gait/level/load/internal/obj"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// maxBytes bounds a level file and its buffers together.
const maxBytes = 1 << 30

// folder is where a level and its buffers come from.
type folder struct {
	stat     func(name string) (fs.FileInfo, error)
	readFile func(name string) ([]byte, error)
	resolve  func(name, rel string) (string, error) // from the folder of a named file
	total    int64                                  // bytes read so far
}

// read returns a file's bytes. Its errors leave the file's name to the caller.
func (f *folder) read(name string) (data []byte, err error) {
	info, err := f.stat(name)
	switch {
	case err != nil:
	case info.IsDir():
		err = errors.New("this is a folder; name a .glb, .gltf or .obj file")
	case !info.Mode().IsRegular(): // a pipe or a device may never end
		err = errors.New("this is not a regular file")
	case info.Size() == 0:
		err = errors.New("the file is empty")
	case info.Size() > maxBytes-f.total:
		err = errors.New("the level's files are larger than 1 GiB; export the geometry without textures")
	default:
		data, err = f.readFile(name)
		f.total += int64(len(data))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return nil, errors.New("this is a Git LFS pointer, not the file itself; fetch that with: git lfs pull")
	}
	return data, err
}

func (f *folder) readRelative(beside, rel string) ([]byte, error) {
	name, err := f.resolve(beside, rel)
	if err != nil {
		return nil, err
	}
	return f.read(name)
}

var objVertex = regexp.MustCompile(`(?:^|[\r\n])[ \t]*v[ \t]+[-+.0-9]`)

// parse tells the format by the content, since files get renamed.
func parse(name string, data []byte, from *folder, config gltf.Config) (s *scene.Scene, format string, err error) {
	format = "GLB"
	if !gltf.IsBinary(data) {
		// Windows tools write byte order marks and UTF-16. Bad UTF-16 becomes U+FFFD, and no error.
		if len(data) > 0 && data[0] >= utf8.RuneSelf { // decoding makes a copy, and files are large
			data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		}
		data = bytes.TrimRight(data, "\x00\x1a") // padding, and DOS's end of file
		if format, err = textFormat(strings.ToLower(path.Ext(name)), data); err != nil {
			return nil, "", err
		}
	}
	if format == "OBJ" {
		// Nothing writes to the data again, and a copy would be a fifth of all the memory needed.
		s, err = obj.Read(unsafe.String(unsafe.SliceData(data), len(data)), config.MaxTriangles)
		return s, format, err
	}
	config.ReadFile = func(rel string) ([]byte, error) { return from.readRelative(name, rel) }
	s, err = gltf.Read(data, config)
	if errors.Is(err, gltf.ErrAnimation) && !config.NoMeshes {
		err = fmt.Errorf("%w; export it again, %s", err, orNoAnimations)
	}
	if errors.Is(err, gltf.ErrDraco) {
		plain := strings.TrimSuffix(name, path.Ext(name)) + "-plain.glb"
		err = fmt.Errorf("%w; decompress it with: npx @gltf-transform/cli copy %s %s", err, shellWord(name), shellWord(plain))
	}
	return s, format, err
}

const asHeightmap = "export a heightmap as a 16-bit grey .png, or as .r16 or .raw"

// lookalikes are what people open in place of a level, by their first bytes.
var lookalikes = []struct{ prefix, advice string }{
	{"PK\x03\x04", "a ZIP archive; unpack it first"},
	{"\x1f\x8b", "compressed with gzip; unpack it first"},
	{"BLENDER", "a Blender project; export it as glTF 2.0"},
	{"Kaydara FBX", "FBX; export it as glTF 2.0"},
	{"; FBX", "FBX; export it as glTF 2.0"},
	{"II*\x00", "a TIFF; " + asHeightmap},
	{"MM\x00*", "a TIFF; " + asHeightmap},
	{"v/1\x01", "OpenEXR; " + asHeightmap},
	{"\xff\xd8\xff", "a JPEG; " + asHeightmap},
	{"<", "a web page or XML; if you downloaded it, use the link to the raw file"},
}

func textFormat(ext string, text []byte) (string, error) {
	start := bytes.TrimSpace(text)
	for _, other := range lookalikes {
		if bytes.HasPrefix(start, []byte(other.prefix)) {
			return "", fmt.Errorf("this is not glTF or OBJ: it is %s", other.advice)
		}
	}
	switch zero := bytes.IndexByte(text, 0); {
	case len(start) == 0:
		return "", errors.New("the file is empty")
	case start[0] == '{':
		return "glTF", nil
	case zero >= 0:
		return "", fmt.Errorf("byte %d: the file is binary, but does not start like a GLB; Gait reads .glb, .gltf and .obj, so if it is text, save it as UTF-8", zero)
	case ext == ".gltf":
		return "glTF", nil
	case ext == ".obj" || objVertex.Match(text):
		return "OBJ", nil
	}
	return "", errors.New("this is not glTF or OBJ; export it as .glb, .gltf or .obj")
}

// shellWord quotes a path so that it can be pasted into a command.
func shellWord(s string) string {
	switch {
	case strings.ContainsAny(s, "$`\"!"):
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	case strings.ContainsAny(s, " \t'&|;<>()[]{}*?#~"):
		return `"` + s + `"` // which Windows understands too
	}
	return s
}
