package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"golang.org/x/crypto/ssh"

	"regpath/internal/server"
)

const (
	crowd        = 50
	keyInterval  = 200 * time.Millisecond
	screenWidth  = 120
	screenHeight = 40
	// giveUp bounds every wait.
	giveUp = 30 * time.Second
)

// keyCount returns how many keys a visitor presses.
func keyCount() int {
	if testing.Short() {
		return int(4 * time.Second / keyInterval)
	}
	return int(30 * time.Second / keyInterval)
}

// BenchmarkServe sets 50 visitors who join a cold server together against a lone one. Each
// presses five keys a second for 30 s, or 4 s with -short. The clients run in the server's process.
func BenchmarkServe(b *testing.B) {
	keys := keyCount()
	defer server.DefaultLimits().Confine()()
	for _, data := range []string{"demo", "co2"} {
		b.Run(data, func(b *testing.B) {
			for b.Loop() {
				lone, many := holdClass(b, data, 1, keys), holdClass(b, data, crowd, keys)
				b.ReportMetric(1000*lone.p95.Seconds(), "lone-p95-ms")
				b.ReportMetric(1000*many.p95.Seconds(), "crowd-p95-ms")
				b.ReportMetric(many.p95.Seconds()/lone.p95.Seconds(), "crowd/lone")
				b.ReportMetric(float64(many.late), "late-keys")
				b.ReportMetric(1000*many.joined.Seconds(), "last-join-ms")
				b.ReportMetric(many.gammaBytes, "B/gamma-key")
				b.ReportMetric(many.widthBytes, "B/width-key")
				b.ReportMetric(many.busyHeap/1e6, "busy-MB")
				b.ReportMetric(lone.heapLeft/1e6, "lone-left-MB")
				b.ReportMetric(many.heapLeft/1e6, "crowd-left-MB")
				b.ReportMetric(float64(many.goroutinesLeft), "goroutines-left")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkFairness times modest work alone and behind large jobs, and the large jobs to their ends.
// With -short it waits for none of those.
func BenchmarkFairness(b *testing.B) {
	defer server.DefaultLimits().Confine()()
	for _, large := range []struct{ name, command string }{
		{"learning", "show friedman(rows=4000,seed=%d)"},
		{"search", "show friedman(rows=3000,seed=%d) --kernel gaussian"},
	} {
		for _, queued := range []int{4, 16} {
			b.Run(fmt.Sprint(large.name, "/", queued), func(b *testing.B) {
				for b.Loop() {
					passLargeJobs(b, large.command, queued)
				}
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

// modestWork has few rows, or many rows of low rank, whose estimated cost is that of a large job.
var modestWork = [...]struct{ name, command string }{
	{"few", "show friedman(rows=400,seed=%d)"},
	{"lowrank", "show sine(rows=10000,seed=%d)"},
}

// timeModestWork returns the mean seconds of each kind of modest work.
func timeModestWork(b *testing.B, address string, config *ssh.ClientConfig) (seconds [len(modestWork)]float64) {
	b.Helper()
	const repeats = 3
	for i, work := range modestWork {
		for seed := range repeats {
			took, err := timeCommand(address, config, fmt.Sprintf(work.command, seed+1))
			if err != nil {
				b.Fatal(err)
			}
			seconds[i] += took.Seconds() / repeats
		}
	}
	return seconds
}

func passLargeJobs(b *testing.B, command string, queued int) {
	b.Helper()
	address, config, stop := startServer(b, "")
	alone := timeModestWork(b, address, config)
	stop()

	address, config, stop = startServer(b, "")
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	ends, failures := make([]time.Duration, queued), make([]error, queued)
	for i := range queued {
		all.Go(func() { ends[i], failures[i] = timeCommand(address, config, fmt.Sprintf(command, i+1)) })
	}
	time.Sleep(time.Second)
	for i, behind := range timeModestWork(b, address, config) {
		b.ReportMetric(alone[i], modestWork[i].name+"-alone-s")
		b.ReportMetric(behind/alone[i], modestWork[i].name+"-behind/alone")
	}
	if testing.Short() {
		return
	}
	all.Wait()
	if err := errors.Join(failures...); err != nil {
		b.Fatal(err)
	}
	slices.Sort(ends)
	b.ReportMetric(ends[0].Seconds(), "first-s")
	b.ReportMetric(ends[queued/2-1].Seconds(), "half-s")
	b.ReportMetric(ends[queued-1].Seconds(), "last-s")
}

func timeCommand(address string, config *ssh.ClientConfig, command string) (time.Duration, error) {
	start := time.Now()
	client, err := ssh.Dial("tcp", address, config)
	if err != nil {
		return 0, err
	}
	defer client.Close() //nolint:errcheck // The session is over.
	session, err := client.NewSession()
	if err != nil {
		return 0, err
	}
	if said, err := session.CombinedOutput(command); err != nil {
		return 0, fmt.Errorf("%s: %w: %s", command, err, said)
	}
	return time.Since(start), nil
}

// A lesson is what was measured of one class.
type lesson struct {
	// p95 is from a γ key to its frame, and joined from the start to the last visitor's first fit.
	p95, joined time.Duration
	// late counts the γ keys that had no frame when the next key was due.
	late                   int
	gammaBytes, widthBytes float64
	// busyHeap is what the heap has grown by after the last key, the clients' records included.
	// heapLeft, which includes the cache, and goroutinesLeft are the growth once all have gone.
	busyHeap, heapLeft float64
	goroutinesLeft     int
}

func holdClass(b *testing.B, data string, visitors, keys int) (l lesson) {
	b.Helper()
	address, config, stop := startServer(b, "")
	defer stop()
	heap, goroutines := liveHeap(), runtime.NumGoroutine()

	start, pupils := time.Now(), make([]*pupil, visitors)
	var class sync.WaitGroup
	for i := range pupils {
		pupils[i] = &pupil{ready: make(chan struct{})}
		class.Go(func() {
			if err := pupils[i].attend(address, config, data, keys, rand.New(rand.NewPCG(1, uint64(i)))); err != nil {
				b.Errorf("visitor %d: %v", i, err)
			}
		})
	}
	class.Wait()
	if b.Failed() {
		b.FailNow()
	}
	l.busyHeap = liveHeap() - heap
	for _, p := range pupils {
		p.leave()
	}
	l.score(b, start, pupils)

	clear(pupils)
	for late := time.Now().Add(giveUp); runtime.NumGoroutine() > goroutines && time.Now().Before(late); {
		time.Sleep(10 * time.Millisecond)
	}
	l.heapLeft, l.goroutinesLeft = liveHeap()-heap, runtime.NumGoroutine()-goroutines
	if l.goroutinesLeft > 0 {
		b.Errorf("%d goroutines are left", l.goroutinesLeft)
	}
	return l
}

func (l *lesson) score(b *testing.B, start time.Time, pupils []*pupil) {
	b.Helper()
	var waits []time.Duration
	var gamma, width struct{ keys, bytes float64 }
	for i, p := range pupils {
		l.joined = max(l.joined, p.joined.Sub(start))
		own := p.waits()
		if slices.Min(own) == giveUp {
			b.Errorf("visitor %d was not served", i)
		}
		waits = append(waits, own...)
		for _, key := range p.keys {
			tally := &width
			if key.gamma {
				tally = &gamma
			}
			tally.keys++
			tally.bytes += float64(p.bytesBetween(key.at, key.at.Add(keyInterval)))
		}
	}
	slices.Sort(waits)
	inTime, _ := slices.BinarySearch(waits, keyInterval)
	l.late = len(waits) - inTime
	l.p95 = quantile(waits, 0.95)
	l.gammaBytes, l.widthBytes = gamma.bytes/gamma.keys, width.bytes/width.keys
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// startServer serves on loopback with the default limits. Without a file of presenters' keys there is no class.
func startServer(b *testing.B, presenterKeys string) (address string, config *ssh.ClientConfig, stop func()) {
	b.Helper()
	key, err := server.HostKey(filepath.Join(b.TempDir(), "host_key"))
	if err != nil {
		b.Fatal(err)
	}
	s, err := server.New(server.Config{HostKey: key, PresenterKeys: presenterKeys, Limits: server.DefaultLimits(), Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		b.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	ctx, cancel := context.WithCancel(b.Context())
	var serving sync.WaitGroup
	serving.Go(func() { s.Serve(ctx, listener) })
	config = &ssh.ClientConfig{HostKeyCallback: ssh.FixedHostKey(key.PublicKey()), Timeout: giveUp}
	return listener.Addr().String(), config, func() { cancel(); serving.Wait() }
}

// A pupil presses keys and records what arrives. The record is read only
// afterwards, so that emulating fifty terminals does not compete with the server.
type pupil struct {
	client  *ssh.Client
	session *ssh.Session
	keys    []keystroke
	output  []arrival
	// joined is when the first fit arrived, and ready is closed then.
	joined time.Time
	ready  chan struct{}
}

type keystroke struct {
	at    time.Time
	gamma bool
}

// rest waits until the next key is due. The gaps vary, or every key would fall at the same point between two frames.
func (k keystroke) rest(random *rand.Rand) {
	time.Sleep(time.Until(k.at.Add(keyInterval + time.Duration((random.Float64()-0.5)*float64(keyInterval)/6))))
}

type arrival struct {
	at   time.Time
	text string
}

func (p *pupil) Write(data []byte) (int, error) {
	got := arrival{time.Now(), string(data)}
	p.output = append(p.output, got)
	if p.joined.IsZero() && strings.Contains(got.text, "wiggly") {
		p.joined = got.at
		close(p.ready)
	}
	return len(data), nil
}

// attend joins, and then moves γ on two keys in three and the width on the third, each within three steps of the start.
func (p *pupil) attend(address string, config *ssh.ClientConfig, data string, keys int, random *rand.Rand) error {
	keyboard, err := p.join(address, config, data+" --gamma 1e-3")
	if err != nil {
		return err
	}
	time.Sleep(time.Duration(random.Int64N(int64(keyInterval)))) // people do not type in step
	var gamma, width int
	for i := range keys {
		key := keystroke{time.Now(), i%3 != 2}
		dial, down, up := &width, "j", "k"
		if key.gamma {
			dial, down, up = &gamma, "h", "l"
		}
		text, step := down, -1
		if *dial == -3 || *dial < 3 && random.IntN(2) == 0 {
			text, step = up, 1
		}
		*dial += step
		p.keys = append(p.keys, key)
		if _, err := io.WriteString(keyboard, text); err != nil {
			return err
		}
		key.rest(random)
	}
	return nil
}

func (p *pupil) join(address string, config *ssh.ClientConfig, command string) (keyboard io.Writer, err error) {
	if p.client, err = ssh.Dial("tcp", address, config); err != nil {
		return nil, err
	}
	if p.session, err = p.client.NewSession(); err != nil {
		return nil, err
	}
	if err = p.session.RequestPty("xterm-256color", screenHeight, screenWidth, nil); err != nil {
		return nil, err
	}
	if keyboard, err = p.session.StdinPipe(); err != nil {
		return nil, err
	}
	p.session.Stdout = p
	if err = p.session.Start(command); err != nil {
		return nil, err
	}
	select {
	case <-p.ready:
		return keyboard, nil
	case <-time.After(giveUp):
		return nil, context.DeadlineExceeded
	}
}

// leave drops the connection, and returns when the record is complete.
func (p *pupil) leave() {
	_ = p.client.Close()
	_ = p.session.Wait()
}

// waits returns the time from each γ key to the next frame that shows another γ.
// That may be an earlier key's frame only if that key's own wait is over a key's interval.
func (p *pupil) waits() (waits []time.Duration) {
	changes := p.gammaChanges()
	for _, key := range p.keys {
		if !key.gamma {
			continue
		}
		wait := giveUp
		if i := slices.IndexFunc(changes, key.at.Before); i >= 0 {
			wait = changes[i].Sub(key.at)
		}
		waits = append(waits, wait)
	}
	return waits
}

// gammaChanges replays the record, and returns when the readout of γ changed.
func (p *pupil) gammaChanges() (changes []time.Time) {
	const readoutLines, readoutWidth = 6, 40
	screen, readout := vt.NewEmulator(screenWidth, screenHeight), regexp.MustCompile(`γ {2,}([0-9.e+-]+)`)
	shown := ""
	for _, got := range p.output {
		_, _ = screen.WriteString(got.text)
		var corner strings.Builder
		for y := range readoutLines {
			for x := screenWidth - readoutWidth; x < screenWidth; x++ {
				corner.WriteString(screen.CellAt(x, y).Content)
			}
		}
		if match := readout.FindStringSubmatch(corner.String()); match != nil && match[1] != shown {
			shown, changes = match[1], append(changes, got.at)
		}
	}
	return changes
}

func (p *pupil) bytesBetween(from, to time.Time) (bytes int) {
	for _, got := range p.output {
		if got.at.After(from) && got.at.Before(to) {
			bytes += len(got.text)
		}
	}
	return bytes
}
