package com.shop
package till

def open(): Unit = ()
