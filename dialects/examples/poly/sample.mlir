%x = "demo.input"() : () -> i32
%p = poly.constant <[1, 9223372036854775807]> : <2>
%q = poly.constant <[2, 1]> : <2>
%short = poly.constant <[1]> : <2>
%wrapped = poly.add %p, %q <wrap> : <2>
%once = poly.add %p, %q <saturate> : <2>
%twice = poly.add %once, %q <saturate> : <2>
%uneven = poly.add %wrapped, %short <wrap> : <2>
%y = poly.eval %twice at %x : <2>
"demo.output"(%uneven, %y) : (!poly.poly<2>, i32) -> ()
