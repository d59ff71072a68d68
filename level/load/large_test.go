//go:build linux

package load_test

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

// hills returns a mesh of about so many triangles, at half a metre a cell.
func hills(triangles int) (positions []float32, indices []uint32) {
	n := uint32(math.Ceil(math.Sqrt(float64(triangles) / 2)))
	for i := range (n + 1) * (n + 1) {
		x, z := float64(i%(n+1)), float64(i/(n+1))
		positions = append(positions, float32(x/2), float32(5*math.Sin(x/20)*math.Cos(z/25)+math.Sin(1.3*x+0.7*z)/5), float32(z/2))
		if i%(n+1) < n && i/(n+1) < n {
			indices = append(indices, i, i+n+1, i+n+2, i, i+n+2, i+1)
		}
	}
	return positions, indices
}

func writeHills(path string, triangles int) error {
	positions, indices := hills(triangles)
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	if strings.HasSuffix(path, ".obj") {
		for i := 0; i < len(positions); i += 3 {
			fmt.Fprintf(w, "v %.6f %.6f %.6f\n", positions[i], positions[i+1], positions[i+2])
		}
		for i := 0; i < len(indices); i += 3 {
			fmt.Fprintln(w, "f", indices[i]+1, indices[i+1]+1, indices[i+2]+1)
		}
		return w.Flush()
	}
	fmt.Fprint(w, glb(fmt.Sprintf(`{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"name":"Ground","mesh":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":%d,"type":"VEC3"},{"bufferView":1,"componentType":5125,"count":%d,"type":"SCALAR"}],
		"bufferViews":[{"buffer":0,"byteLength":%[3]d},{"buffer":0,"byteOffset":%[3]d,"byteLength":%d}],"buffers":[{"byteLength":%d}]}`,
		len(positions)/3, len(indices), 4*len(positions), 4*len(indices), 4*len(positions)+4*len(indices)), pack(positions, indices)))
	return w.Flush()
}

func writeHeightmap(path string) error {
	const side = 4097
	samples := make([]uint16, side*side)
	for i := range samples {
		x, z := float64(i%side), float64(i/side)
		samples[i] = uint16(30_000 + 20_000*math.Sin(x/310)*math.Cos(z/270) + 200*math.Sin(x/5.3)*math.Sin(z/4.1))
	}
	return os.WriteFile(path, pack(samples), 0o600)
}

func open(path string) (*level.Level, error) {
	var opts load.Options
	switch filepath.Ext(path) {
	case ".baked":
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return level.Decode(data)
	case ".r16":
		opts.Terrain.Height = 120
	}
	r, err := load.LevelFile(path, opts)
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(r) // as a caller that keeps the result would
	return level.Bake(r.Source)
}

const childsFile = "GAIT_TEST_OPEN"

// BenchmarkLoad reports the CPU time and peak memory of a process that only opens one level.
func BenchmarkLoad(b *testing.B) {
	if path := os.Getenv(childsFile); path != "" {
		l, err := open(path)
		status, _ := os.ReadFile("/proc/self/status") // Unlike rusage, its peak is not inherited from the parent.
		if err != nil {
			b.Fatal(err)
		}
		fmt.Printf("baked %d\n%s", l.Size(), status)
		syscall.Exit(0)
	}
	for _, triangles := range sweep.Size([]int{1e5, 1e6}, []int{1e5, 1e6, 1e7}) {
		for _, ext := range []string{".glb", ".obj"} {
			benchmarkFile(b, fmt.Sprint(triangles, ext), func(path string) error { return writeHills(path, triangles) })
		}
	}
	benchmarkFile(b, "4km.r16", writeHeightmap)
}

func benchmarkFile(b *testing.B, name string, write func(path string) error) {
	b.Run(name, func(b *testing.B) {
		path := filepath.Join(b.TempDir(), name)
		if err := write(path); err != nil {
			b.Fatal(err)
		}
		b.Run("source", func(b *testing.B) { benchmarkChild(b, path) })
		b.Run("baked", func(b *testing.B) {
			l, err := open(path)
			if err == nil {
				err = os.WriteFile(path+".baked", l.Bytes(), 0o600)
			}
			if err != nil {
				b.Fatal(err)
			}
			benchmarkChild(b, path+".baked")
		})
	})
}

func benchmarkChild(b *testing.B, path string) {
	var cpu, peak, size float64
	for b.Loop() {
		child := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkLoad$")
		child.Env = append(os.Environ(), childsFile+"="+path)
		out, err := child.Output()
		if err != nil {
			b.Fatal(err, string(out))
		}
		after := func(word string) (x float64) {
			_, rest, _ := strings.Cut(string(out), word)
			if _, err := fmt.Sscan(rest, &x); err != nil {
				b.Fatal(err, string(out))
			}
			return x
		}
		cpu += (child.ProcessState.UserTime() + child.ProcessState.SystemTime()).Seconds()
		peak, size = max(peak, after("VmHWM:")/1024), after("baked ")/(1<<20)
	}
	b.ReportMetric(cpu/float64(b.N), "CPU-s")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(size, "baked-MB")
}
