package msgs

import (
	"bytes"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

// FuzzDecode reads any bytes as any type. What decodes must survive a round trip.
func FuzzDecode(f *testing.F) {
	names := slices.Sorted(maps.Keys(types))
	for i, name := range names {
		f.Add(uint8(i), types[name].New().AppendCDR(nil))
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		typ := types[names[int(kind)%len(names)]]
		first, second := typ.New(), typ.New()
		if first.DecodeCDR(data) != nil {
			return
		}
		wire := first.AppendCDR(nil)
		if err := second.DecodeCDR(wire); err != nil || !bytes.Equal(second.AppendCDR(nil), wire) {
			t.Errorf("%s: %+v became %+v (%v)", typ.Name, first, second, err)
		}
	})
}

func TestEveryTruncationOfAMessageIsRefused(t *testing.T) {
	wire := (&ParameterEvent{Node: "planner", ChangedParameters: []Parameter{{Name: "gain", Value: ParameterValue{DoubleArrayValue: []float64{1, 2}}}}}).AppendCDR(nil)
	for size := range wire {
		if new(ParameterEvent).DecodeCDR(wire[:size]) == nil {
			t.Errorf("accepted %d bytes of %d", size, len(wire))
		}
	}
}

func TestAFalseLengthIsRefusedBeforeAnythingIsAllocated(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := new(TFMessage).DecodeCDR([]byte{0, 1, 0, 0, 0xff, 0xff, 0xff, 0x0f})
	if runtime.ReadMemStats(&after); err == nil || after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("%v, after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestBigEndianMessagesAreRead(t *testing.T) {
	var got Header
	err := got.DecodeCDR([]byte{0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 3, 0, 0, 0, 2, 'a', 0})
	if want := (Header{Stamp: Time{Sec: 258, Nanosec: 3}, FrameID: "a"}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
