package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var palette = map[rune]color.NRGBA{
	'k': rgb(0x1d1633), 'w': rgb(0xfff8e7), 'y': rgb(0xffd166), 'o': rgb(0xff9a3c), 'r': rgb(0xef476f),
	'c': rgb(0x4ce0d2), 'C': rgb(0x1b9aaa), 'g': rgb(0x8fd94f), 'G': rgb(0x3f9b5b), 'p': rgb(0xb185db), 'P': rgb(0x6f4fa8),
	's': rgb(0xc9cce0), 'S': rgb(0x77799c), 'b': rgb(0xb07d52), 'B': rgb(0x6e4a3a),
}

// stamp draws rows of letters, centred in the nth cell of 16 pixels and lifted from its bottom.
func stamp(sheet *image.NRGBA, n, lift int, art string) {
	rows, columns := strings.Fields(art), sheet.Rect.Dx()/16
	for y, row := range rows {
		for x, letter := range row {
			sheet.SetNRGBA(n%columns*16+max(0, 8-len(row)/2)+x, n/columns*16+16-lift-len(rows)+y, palette[letter])
		}
	}
}

func things() image.Image {
	sheet := image.NewNRGBA(image.Rect(0, 0, 128, 48))
	const flame, flicker = `....r....... ...rr...r... ...ror.rr... ..roorror... `, `.......r.... ..r...rr.... ..rr.ror.... ..rorooor... `
	const face = `.rooyyyoor.. .royyyyyyor. royywkyywkr. royywkyywkr. royyyyyyyor. .royyyyyor.. ..rooooor... `
	for n, art := range []string{flame + face + `..rr...rr...`, flicker + face + `..rr...rr...`, flame + face + `.rr.....rr.. ............`,
		flicker + face + `....rrr.....`, flame + face + `...r...r.... ...r...r....`, flicker + face + `.rr......rr. ............`,
		`....gggg.... ..gggggggg.. .ggggggggGG. .wkggwkggGG. gwkggwkggGGG gggggggggGGG gGkkkGggGGGG .GGGGGGGGGG.`,
		`...gggggggg... .gggggggggggG. gwkggwkgggggGG gwkggwkggggGGG gGkkkGggggGGGG .GGGGGGGGGGGG.`} {
		stamp(sheet, n, 0, art)
	}
	for n, art := range []string{`...wc... ..wccC.. .wcccCC. wwcccCCC wccccCCC .cccCCC. ..ccCC.. ...cC...`, `..wc.. ..wc.. .wccC. wwccCC wcccCC .ccCC. ..cC.. ..cC..`, `wc wc wc wc cC cC cC cC`,
		`p............p pp..P....P..pp ppp.PPPPPP.ppp ppppPrPPrPpppp .p.pPPPPPPp.p. .....PwwP..... ..............`,
		`....P....P.... ....PPPPPP.... ..ppPrPPrPpp.. .pppPPPPPPppp. pppp.PwwP.pppp pp..........pp p............p`} {
		stamp(sheet, 8+n, 4, art)
	}
	for n, art := range []string{`..w....w....w... ..s....s....s... .wsS..wsS..wsS.. .ssS..ssS..ssS.. ssSSSssSSSssSSS. sSSSSsSSSSsSSSS.`,
		`..rrwrrrrr.. .rrrrrrwrrr. rwrrrrrrrrwr rrrrrwrrrrrr ....wwss.... ....wwss....`,
		`...rwrrrr... ..rrrrrwrr.. .rwrrrrrrwr. .rrrrwrrrrr. ....wwss.... .....ws..... .....ws..... .....ws..... ....wwss....`,
		`S......S .SssssS. ..SSSS.. ...bB... ...bB... ...bB... ...bB... ...bB... ...bB... ..SssS.. .SsssSS.`,
		`y............y yyyyyyyyyyyyoo .yyyyyyyyyooo. ..oooooooooo.. ....sssSSS.... .....ssSS..... .....ssSS..... .....ssSS..... ....sssSSS.... ..sssssSSSSS.. .ssssssSSSSSS.`} {
		stamp(sheet, 13+n, 0, art)
	}
	for n := range 3 {
		stamp(sheet, 18+n, 9, plank)
	}
	return sheet
}

const plank = `bbbbbbbbbbbbbbbB ybbbbbbybbbbbbbB bbbbbbbbbbbbbbbB BBBBBBBBBBBBBBBB .BB..........BB. ................`

func paint(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	return picture
}

// tiles starts with the 16 ways in which earth can have neighbours.
func tiles() image.Image {
	sheet := paint(64, 80, func(x, y int) color.NRGBA {
		joins, u, v := y/16*4+x/16, x%16, y%16
		const far = 99
		edges := [4]int{v, 15 - u, 15 - v, u}
		for side := range edges {
			if joins>>side&1 != 0 {
				edges[side] = far
			}
		}
		top, side, speck := edges[0], min(edges[1], edges[3]), (u/2*7+v/2*13+u/2*(v/2))%11
		switch grass := 3 + (u*5+u/3)%3; {
		case joins > 15 || min(top, edges[2])+side < 2:
			return color.NRGBA{}
		case top < 2:
			return palette['g']
		case top < grass:
			return palette['G']
		case top == grass || min(side, edges[2]) == 0:
			return palette['k']
		case min(side, edges[2]) < 3 || speck == 0:
			return rgb(0x4a3559)
		case speck == 5:
			return rgb(0x2b2040)
		}
		return rgb(0x35274a)
	})
	stamp(sheet, 16, 10, plank)
	stamp(sheet, 17, 0, `...g........ g..g....g... .g.G..g.G..g .G.G..G.G.G.`)
	stamp(sheet, 18, 0, `.w...... wyw...p. .w...pyp .G....p. .G....G. .GG..GG.`)
	return sheet
}

// hills is two white skylines that repeat every 288 pixels, the nearer with pines.
func hills() image.Image {
	return paint(1152, 360, func(x, y int) color.NRGBA {
		skyline := func(x, layer int) float64 {
			turn := 2 * math.Pi * float64(x) / 288
			return 52 + 20*math.Sin(turn+2*float64(layer)) + float64(12-8*layer)*math.Abs(math.Sin(2.5*turn+1))
		}
		height := skyline(x, y/180)
		if tree := x % 288 / 12; y >= 180 && tree*7%5 < 3 {
			height = min(height, skyline(x/12*12+6, 1)-float64(16+tree*5%11)+4*math.Abs(float64(x%12-6))+float64(y%4))
		}
		if float64(y%180) < height {
			return color.NRGBA{}
		}
		shade := uint8(255 - y%180/2)
		return color.NRGBA{shade, shade, shade, 255}
	})
}

func glow(size int, falloff float64) image.Image {
	return paint(size, size, func(x, y int) color.NRGBA {
		middle := float64(size-1) / 2
		return color.NRGBA{255, 255, 255, uint8(255 * math.Pow(max(0, 1-math.Hypot(float64(x)-middle, float64(y)-middle)/middle), falloff))}
	})
}

func stars() image.Image {
	random := rand.New(rand.NewPCG(1, 1))
	return paint(1024, 1024, func(x, y int) color.NRGBA {
		if random.IntN(260) == 0 {
			return color.NRGBA{150, 170, 255, uint8(20 + random.IntN(110))}
		}
		return color.NRGBA{}
	})
}
