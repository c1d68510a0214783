// Cut-outs let light through.
void main() {
  if (alpha_cutoff > 0.0 && read_base_color().a < alpha_cutoff) discard;
}
