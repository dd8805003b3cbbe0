import dev.rowsift.Rowsift;

/** Fails unless the jar on the class path loads its library on this platform. */
final class Probe {
  private Probe() {}

  public static void main(String[] args) {
    System.out.println("rowsift " + Rowsift.version() + ", " + Rowsift.kernelName());
  }
}
