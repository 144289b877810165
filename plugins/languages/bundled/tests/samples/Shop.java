package shop;

import a.b.C;
import static a.b.C.*;

/** A cart. */
@Entity
public class Cart<T> extends Base {
    static final int LIMIT = 3;
    private int a, b = size();

    Cart() { super(); }

    @Test
    @Timeout(1)
    public void adds() throws Exception {
        int local = new java.util.ArrayList<T>().size(); // none
        run(new Runnable() {
            @Override public void run() { log("é", 'c'); }
        });
    }
    interface Payer { void pay(); }
    enum Color { RED, GREEN(2) }
    record Point(int x) {}
    @interface Marker { String value(); }
}
