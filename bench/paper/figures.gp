# Draws figure1.png to figure7.png and table1.png from the CSV files in the current folder.

set datafile separator ","
set datafile missing NaN
set grid linecolor rgb "#d8d8d8"
set key noenhanced samplen 1.5 font ",9"
set style data linespoints
unset mxtics; unset mytics
colours = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9"
do for [i = 1:6] { set linetype i linecolor rgb word(colours, i) linewidth 1.6 pointtype 7 pointsize 0.5 }

# Starts the figure `name`, with `panels` panels side by side.
begin = 'set terminal pngcairo size 400 * panels, 340 font "sans,10"; \
    set output name.".png"; file = name.".csv"; set multiplot layout 1, panels'
end = 'unset multiplot; unset output'

# Plots each of the words of `series` in the panel.
x_of(s) = strcol(1) eq panel && strcol(2) eq s ? column(3) : NaN
curves = 'for [i = 1:words(series)] file using (x_of(word(series, i))):4 linetype i \
    title prefix.word(series, i)'
prefix = ""

linear = 'unset logscale; set format xy "%g"; set xtics autofreq; set autoscale'
semilog = '@linear; set logscale y; set format y "10^{%T}"'
by_width = '@semilog; set logscale x 2; set xlabel "width"'
errors = 'set ylabel "relative L_2 error"; set yrange [1e-18:10]'

name = "figure1"; panels = 3; @begin
@linear; panel = "a"
set title "(a) kernels and their sum"; set xlabel "x"; unset ylabel; set yrange [-1.1:1.6]
set key top center horizontal
set object 1 rectangle from graph 0, 0 to first -1, graph 1 behind fillcolor rgb "#eeeeee" linewidth 0
set object 2 rectangle from first 1, graph 0 to graph 1, 1 behind fillcolor rgb "#eeeeee" linewidth 0
set style data lines; series = "inside halo sum"; plot @curves
set style data linespoints; unset object 1; unset object 2; set key vertical
@by_width; @errors; panel = "b"; set title "(b) error"; set key top right
series = "constructed trained grid"; plot @curves
@by_width; panel = "c"; set title "(c) bandwidth"; set ylabel "median of |w| × spacing"
set format y "%g"; set key bottom left; series = "constructed trained"; plot @curves
@end

name = "figure2"; panels = 3; @begin
@semilog; @errors; panel = "a"; set title "(a) halo, for 64 cells"; set xlabel "R"
set key top right; prefix = "λ = "; series = "0.2 0.3 0.4 0.5"; plot @curves
panel = "b"; set title "(b) cells, for λ = 0.21"; set xlabel "N"
prefix = ""; series = "sin exp runge expsin"; plot @curves
panel = "c"; set title "(c) bandwidth; dashed: convolved in fp64"; set xlabel "λ"
set key bottom right; prefix = "N = "; series = "16 64 256"
plot @curves, for [i = 1:3] file using (x_of(word(series, i)."-fp64")):4 with lines \
    linetype i dashtype 2 notitle, file using (x_of("64-bound")):4 with lines \
    linecolor rgb "black" title "bound, N = 64"
prefix = ""
@end

name = "figure3"; panels = 3; @begin
@by_width; @errors; set key bottom left
panel = "a"; set title "(a) optimizers, for sech^2"
series = "adam lbfgs bfgs ssbroyden adam+ssbroyden"; plot @curves
panel = "b"; set title "(b) activations"; series = "tanh sigmoid gelu silu sech2"; plot @curves
panel = "c"; set title "(c) targets, for tanh"; series = "sin exp runge expsin"; plot @curves
@end

name = "figure4"; panels = 3; @begin
@linear; series = "sech2 gaussian sinc"; set key top right
panel = "a"; set title "(a) cardinal functions"; set xlabel "t"; set ylabel "L(t)"
set style data lines; plot @curves
panel = "b"; set title "(b) least-squares coefficients"; set xlabel "x_k"; set ylabel "w_k"
set key top center horizontal; set yrange [-2.2:2.8]; set style data points; set samples 400
plot @curves, sin(2 * pi * x) with lines linecolor rgb "#808080" title "f"
set style data linespoints; set key vertical top right
@semilog; @errors; panel = "c"; set title "(c) error; dashed: gradient descent"; set xlabel "width"
plot @curves, for [i = 1:3] file using (x_of(word(series, i)."-descent")):4 with lines \
    linetype i dashtype 2 notitle
@end

name = "figure5"; panels = 3; @begin
@by_width; series = "constructed trained"; set key top left
panel = "a"; set title "(a) slopes"; set ylabel "mean |w|"; set format y "%g"; plot @curves
panel = "b"; set title "(b) outer weights"; set ylabel "mean |v|"; set key bottom left; plot @curves
panel = "c"; set title "(c) centres outside the interval"; set ylabel "share of the neurons"
unset logscale y; set yrange [0:1]; set key top left; plot @curves
@end

name = "figure6"; panels = 2; @begin
@by_width; set ylabel "neurons needed"; set format y "%g"; set logscale y 2; set yrange [2:4096]
set key top left maxrows 3; series = "1e-2 1e-4 1e-6 1e-8 1e-12 rank"
panel = "a"; set title "(a) trained"; plot @curves
panel = "b"; set title "(b) constructed"; plot @curves
set key maxrows auto
@end

name = "figure7"; panels = 2; @begin
@by_width; set ylabel "eigenvalue of the Hessian"; set yrange [1e-14:1e8]
set key bottom center maxrows 2; prefix = "number "; series = "1 5 10 20"
panel = "a"; set title "(a) trained"; plot @curves
panel = "b"; set title "(b) constructed"; plot @curves
set key maxrows auto; prefix = ""
@end

name = "table1"; panels = 2; @begin
@semilog; set logscale x; set format x "10^{%T}"; set xlabel "max error"; set xrange [1e3:1e-17]
series = "quasi-interpolant staircase mhaskar-exact mhaskar-fp64"; set key top right
rows = 'for [i = 1:words(series)] file using (strcol(1) eq word(series, i) ? $4 : NaN):(column(c)) \
    linetype i title word(series, i)'
c = 2; set title "(a) width"; set ylabel "neurons"; plot @rows
c = 3; set title "(b) largest weight"; unset ylabel; set key top left; plot @rows
@end
