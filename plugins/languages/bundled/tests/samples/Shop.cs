using System.Text;
using Alias = A.B;
using static A.C;

namespace Shop.Parts
{
    /// <summary>A cart.</summary>
    [Serializable]
    public class Cart<T> : Base
    {
        const int Limit = 3;
        int a, b;
        public int Size { get; set; }
        public int this[int i] => a;
        public Cart() { }
        public static Cart<T> operator +(Cart<T> a, int b) => a;
        [Fact]
        public void Adds()
        {
            var local = new List<int>();
            int Inner() => local?.Sum<int>();
            Log.Write($"é {Inner()} end", @"raw");
        }
#if NEW
        void Modern() { }
#else
        void Legacy() { Fall(); }
#endif
    }
    interface IPayer { void Pay(); }
    enum Color { Red }
    record Point(int X);
    delegate void Handler();
}
