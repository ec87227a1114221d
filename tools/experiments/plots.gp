# Draws the tables that `experiments` printed. Usage: gnuplot -c plots.gp TABLES FOLDER

set terminal svg size 760,340 font "sans-serif,13" background "white"
set datafile separator tab
set border 3
set tics nomirror
unset mxtics
set autoscale xfix
set rmargin 5
set grid ytics linecolor "#d0d0d0"
set key autotitle columnhead above horizontal reverse Left samplen 2
set linetype 1 linecolor "#d55e00" linewidth 2 pointtype 7 pointsize 0.7
set linetype 2 linecolor "#0072b2" linewidth 2 pointtype 5 pointsize 0.7
set linetype 3 linecolor "#404040" linewidth 2 pointtype 9 pointsize 0.7
draw = "plot for [series = 2:*] ARG1 index table using 1:series with linespoints"

set logscale xy
set xlabel "sweeps"
set xtics 8, 4
set ylabel "distance from the Gibbs limit"
set output ARG2."/same-distribution.svg"
table = 0; eval draw
set output ARG2."/slower.svg"
table = 1; eval draw

set xlabel "k of the adventurous value"
set xtics autofreq
set output ARG2."/adventurous.svg"
table = 3; eval draw

unset logscale y
set yrange [-0.01:0.2]
set ytics 0.05
set xlabel "sweeps"
set xtics 8, 4
set ylabel "shift of the strength"
set output ARG2."/trails.svg"
table = 2; eval draw
