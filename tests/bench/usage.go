package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

type count float64

func (c count) String() string { return fmt.Sprint(float64(c)) }

// usage is what processes hold, as Linux tells it. The groups that open a window need Linux anyway.
type usage struct {
	processor   nanoseconds
	memory      megabytes
	descriptors count
	children    count
}

func (b *bench) usageOf(pids ...int) (u usage) {
	for _, pid := range pids {
		dir := fmt.Sprint("/proc/", pid)
		stat, err := os.ReadFile(dir + "/stat")
		b.must(err)
		fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
		number := func(field int) float64 { n, _ := strconv.ParseFloat(fields[field-3], 64); return n }
		const clockTick = 1e7
		u.processor += nanoseconds((number(14) + number(15)) * clockTick)
		u.memory += megabytes(number(24) * float64(os.Getpagesize()) / 1e6)
		open, _ := os.ReadDir(dir + "/fd")
		u.descriptors += count(len(open))
		threads, _ := filepath.Glob(dir + "/task/*/children")
		for _, thread := range threads {
			children, _ := os.ReadFile(thread)
			u.children += count(len(strings.Fields(string(children))))
		}
	}
	return u
}

func sizeOf(dir string) (size megabytes) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += megabytes(info.Size()) / 1e6
			}
		}
		return nil
	})
	return size
}
