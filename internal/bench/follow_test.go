package bench

import (
	"crypto/ed25519"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"regpath/internal/server"
)

// BenchmarkFollow sets the delay from a presenter's γ key to the frames of 50 followers against a lone visitor's delay
// from their own key. The keys come five times a second for 30 s, or 4 s with -short. The clients run in the server's process.
func BenchmarkFollow(b *testing.B) {
	keys := keyCount()
	defer server.DefaultLimits().Confine()()
	for _, data := range []string{"demo", "co2"} {
		b.Run(data, func(b *testing.B) {
			for b.Loop() {
				lone, followed := present(b, data, 0, keys), present(b, data, crowd, keys)
				inTime, _ := slices.BinarySearch(followed, keyInterval)
				b.ReportMetric(1000*quantile(lone, 0.95).Seconds(), "lone-p95-ms")
				b.ReportMetric(1000*quantile(followed, 0.95).Seconds(), "followers-p95-ms")
				b.ReportMetric(quantile(followed, 0.95).Seconds()/quantile(lone, 0.95).Seconds(), "followers/lone-p95")
				b.ReportMetric(quantile(followed, 0.5).Seconds()/quantile(lone, 0.5).Seconds(), "followers/lone-median")
				b.ReportMetric(float64(len(followed)-inTime), "late-frames")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// quantile takes waits that are sorted.
func quantile(waits []time.Duration, share float64) time.Duration {
	return waits[int(math.Ceil(share*float64(len(waits))))-1]
}

// present returns every follower's wait for every key, sorted. With no followers the keys are a lone visitor's, as are the waits.
func present(b *testing.B, data string, followers, keys int) (waits []time.Duration) {
	b.Helper()
	key, file := presenterKey(b)
	address, config, stop := startServer(b, file)
	defer stop()
	login := *config
	if followers > 0 {
		login.User, login.Auth = server.Presenter, []ssh.AuthMethod{ssh.PublicKeys(key)}
	}
	leader := &pupil{ready: make(chan struct{})}
	keyboard, err := leader.join(address, &login, data+" --gamma 1e-3")
	if err != nil {
		b.Fatal(err)
	}
	watchers := make([]*pupil, followers)
	var joining sync.WaitGroup
	for i := range watchers {
		watchers[i] = &pupil{ready: make(chan struct{})}
		joining.Go(func() {
			if _, err := watchers[i].join(address, config, "follow"); err != nil {
				b.Errorf("follower %d: %v", i, err)
			}
		})
	}
	if joining.Wait(); b.Failed() {
		b.FailNow()
	}
	time.Sleep(2 * time.Second) // for the search for a width to end
	pressed := pressGamma(b, keyboard, keys)
	for _, p := range append(watchers, leader) {
		p.leave()
	}
	if followers == 0 {
		watchers = []*pupil{leader}
	}
	for i, p := range watchers {
		p.keys = pressed
		own := p.waits()
		if slices.Min(own) == giveUp {
			b.Errorf("follower %d saw no key", i)
		}
		waits = append(waits, own...)
	}
	slices.Sort(waits)
	return waits
}

// pressGamma moves γ three steps up and three down, over and over.
func pressGamma(b *testing.B, keyboard io.Writer, keys int) (pressed []keystroke) {
	b.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	for i := range keys {
		key := keystroke{time.Now(), true}
		pressed = append(pressed, key)
		if _, err := keyboard.Write([]byte{"lh"[i/3%2]}); err != nil {
			b.Fatal(err)
		}
		key.rest(random)
	}
	return pressed
}

func presenterKey(b *testing.B) (key ssh.Signer, file string) {
	b.Helper()
	key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	if err != nil {
		b.Fatal(err)
	}
	file = filepath.Join(b.TempDir(), "presenter.pub")
	if err := os.WriteFile(file, ssh.MarshalAuthorizedKey(key.PublicKey()), 0o600); err != nil {
		b.Fatal(err)
	}
	return key, file
}
